# Listing a target's sources, and compiling them quickly.

function(encfuzz_sources variable)
  file(GLOB found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# Compiles every source by itself.
add_custom_target(encfuzz-each-file)

# Most of a file's time goes to headers and templates that its neighbours have too. The price is that
# a name in an unnamed namespace must be unique in its folder. ci/lint reads the same units.
function(encfuzz_unite target)
  if(NOT ENCFUZZ_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  # A twin that is not built by default gives each file its own line in compile_commands.json.
  add_library(${target}-files OBJECT EXCLUDE_FROM_ALL ${sources})
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
    set_property(TARGET ${target}-files PROPERTY ${property} $<TARGET_PROPERTY:${target},${property}>)
  endforeach()
  target_compile_options(${target}-files PRIVATE -O0 -w)
  add_dependencies(encfuzz-each-file ${target}-files)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()
endfunction()

# For code that runs once in a command, and not for each case. It compiles in two thirds of the time.
# Not -O0: the linker may take this code's copy of a template for the whole program.
function(encfuzz_compile_quickly target)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Oz>)
  endif()
endfunction()

# For a target of several units. The further arguments are headers that most of its units include.
function(encfuzz_precompile target)
  if(ENCFUZZ_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <expected> <filesystem>
      <functional> <map> <memory> <optional> <ranges> <set> <span> <unordered_map> <vector>
      <fmt/ranges.h> ${ARGN})
  endif()
endfunction()

# For a target that is compiled with the flags of OWNER.
function(encfuzz_share_headers target owner)
  if(ENCFUZZ_PRECOMPILE)
    target_precompile_headers(${target} REUSE_FROM ${owner})
  endif()
endfunction()
