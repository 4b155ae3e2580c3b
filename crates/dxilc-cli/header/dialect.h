// What DXC has and clang lacks. The _DXILC macros come from dxilc, when it is the one to run clang.

#ifdef _DXILC_SURVEYED
#define precise
#elif defined(_DXILC_ROW_MAJOR) || defined(_DXILC_COLUMN_MAJOR)
// Clang would ignore this pragma. Stopped, it makes dxilc look at the source.
#pragma GCC poison pack_matrix
#endif

// Clang 23 keeps a matrix value in the order of its variable, and converts it only for a builtin.
#define _ONCE(keyword) _Pragma(_QUOTED(pop_macro(#keyword))) _Pragma(_QUOTED(message( \
  "clang mixes up the elements of a " #keyword " matrix that is copied, passed or added to one " \
  "of the other order; mul, transpose and subscripts are right, as is one order for all (-Zpr)"))) \
  keyword
#define _QUOTED(...) #__VA_ARGS__
#pragma push_macro("row_major")
#pragma push_macro("column_major")
#if defined(_DXILC_ROW_MAJOR)
#define row_major
#define column_major _ONCE(column_major)
#elif defined(_DXILC_COLUMN_MAJOR)
#define column_major
#define row_major _ONCE(row_major)
#endif
