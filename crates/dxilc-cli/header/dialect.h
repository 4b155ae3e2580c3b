// What DXC has and clang lacks. The _DXILC macros come from dxilc, when it is the one to run clang.

#ifdef _DXILC_ROW_MAJOR
#define row_major
#elif defined(_DXILC)
#define column_major
#endif

// Clang would ignore this pragma, and mix up the elements of matrices of the other order.
// Stopped at one of them, it makes dxilc look at the source.
#ifdef _DXILC_SURVEYED
#define precise
#elif defined(_DXILC_ROW_MAJOR)
#pragma GCC poison pack_matrix column_major
#elif defined(_DXILC)
#pragma GCC poison pack_matrix row_major
#endif

// As for DXC, a bit field lies within one value of its type.
#pragma ms_struct on
#pragma clang diagnostic ignored "-Wincompatible-ms-struct"
