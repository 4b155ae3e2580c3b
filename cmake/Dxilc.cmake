# Compiles shaders with dxilc. Needs CMake 3.21 or later.
#
#   dxilc_add_shaders(<target> SOURCES <file>...
#                     [PROFILE <profile>] [ENTRY <name>] [FLAGS <flag>...]
#                     [OUTPUT_DIRECTORY <folder>] [HEADERS])
#
# NAME.hlsl becomes NAME.dxil or, with HEADERS, NAME.h, which defines the array NAME_dxil.
# They go to OUTPUT_DIRECTORY, by default <target> in the current binary folder.
# Link to <target> to have them built first, and to find the headers.
# DXILC_EXECUTABLE names dxilc, if it is not on PATH.

include_guard(GLOBAL)
cmake_policy(VERSION 3.21)

function(dxilc_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg HEADERS "PROFILE;ENTRY;OUTPUT_DIRECTORY" "SOURCES;FLAGS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_SOURCES)
    message(FATAL_ERROR "usage: dxilc_add_shaders(<target> SOURCES <file>... [PROFILE <profile>] "
      "[ENTRY <name>] [FLAGS <flag>...] [OUTPUT_DIRECTORY <folder>] [HEADERS])")
  endif()
  find_program(DXILC_EXECUTABLE dxilc REQUIRED DOC "The dxilc shader compiler")

  set(flags ${arg_FLAGS})
  if(DEFINED arg_PROFILE)
    list(APPEND flags -T "${arg_PROFILE}")
  endif()
  if(DEFINED arg_ENTRY)
    list(APPEND flags -E "${arg_ENTRY}")
  endif()
  set(folder "${target}")
  if(DEFINED arg_OUTPUT_DIRECTORY)
    set(folder "${arg_OUTPUT_DIRECTORY}")
  endif()
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  file(MAKE_DIRECTORY "${folder}")

  set(outputs "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM LAST_ONLY name)
    if(arg_HEADERS)
      string(MAKE_C_IDENTIFIER "${name}_dxil" array)
      set(output "${folder}/${name}.h")
      set(output_flags -Fh "${output}" -Vn "${array}")
    else()
      set(output "${folder}/${name}.dxil")
      set(output_flags -Fo "${output}")
    endif()
    if(output IN_LIST outputs)
      message(FATAL_ERROR "Two sources of ${target} are named ${name}; put one in another target.")
    endif()
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${DXILC_EXECUTABLE}" ${flags} ${output_flags} -MF "${output}.d" -- "${source}"
      DEPENDS "${source}" "${DXILC_EXECUTABLE}"
      DEPFILE "${output}.d"
      COMMENT "Compiling shader ${name}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND outputs "${output}")
  endforeach()

  add_custom_target("${target}_build" ALL DEPENDS ${outputs})
  add_library("${target}" INTERFACE)
  add_dependencies("${target}" "${target}_build")
  target_include_directories("${target}" INTERFACE "${folder}")
endfunction()
