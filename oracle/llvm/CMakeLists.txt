find_program(ENCFUZZ_LLVM_CONFIG NAMES llvm-config-22 llvm-config REQUIRED
  DOC "The llvm-config of the LLVM that becomes the oracle `llvm`")
set(ENCFUZZ_MORE_LLVM "" CACHE STRING "Further oracles, as a list of NAME=PREFIX of an LLVM")

function(ask_llvm config variable)
  execute_process(COMMAND ${config} ${ARGN}
    OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  separate_arguments(output UNIX_COMMAND "${output}")
  set(${variable} "${output}" PARENT_SCOPE)
endfunction()

# The plugin NAME, and the library NAME-mc with its LLVM's headers and code.
function(add_llvm_plugin name config)
  ask_llvm(${config} version --version)
  if(NOT version OR version VERSION_LESS 14)
    message(FATAL_ERROR "${config} is LLVM '${version}', and the oracle ${name} needs 14 or later.")
  endif()
  message(STATUS "Oracle ${name}: LLVM ${version}, ${config}")
  ask_llvm(${config} prefix --prefix)
  string(REGEX MATCH "[0-9]+" major ${version})
  encfuzz_note_home(${name} llvm-${major} "${prefix}")

  # The MC layer alone, linked statically, is a small part of libLLVM, and a worker that holds it forks
  # sooner after a crash.
  ask_llvm(${config} components --components)
  list(FILTER components INCLUDE REGEX "(desc|info|asmparser|disassembler)$")
  list(REMOVE_ITEM components asmparser)
  ask_llvm(${config} libraries --link-static --libfiles object ${components})
  if(libraries)
    ask_llvm(${config} system_libraries --link-static --system-libs)
    list(FILTER system_libraries EXCLUDE REGEX "z3|xml2")
  else()
    ask_llvm(${config} libraries --link-shared --libfiles)
  endif()
  # A build tree has its headers in two places.
  ask_llvm(${config} include_dirs --cppflags)
  list(FILTER include_dirs INCLUDE REGEX "^-I")
  list(TRANSFORM include_dirs REPLACE "^-I" "")
  ask_llvm(${config} has_rtti --has-rtti)

  add_library(${name}-mc INTERFACE)
  target_include_directories(${name}-mc SYSTEM INTERFACE ${include_dirs})
  target_link_libraries(${name}-mc INTERFACE ${libraries} ${system_libraries})
  target_compile_options(${name}-mc INTERFACE $<$<NOT:$<BOOL:${has_rtti}>>:-fno-rtti>)

  encfuzz_add_plugin(${name} oracles
    assembler.cpp back_end.cpp codec.cpp describe.cpp effects.cpp instruction.cpp layout.cpp
    packets.cpp plugin.cpp)
  target_link_libraries(plugin-${name} PRIVATE ${name}-mc)
  # The headers of older versions are not C++23.
  set_target_properties(plugin-${name} PROPERTIES CXX_STANDARD 20)
  encfuzz_unite(plugin-${name})
endfunction()

add_llvm_plugin(llvm ${ENCFUZZ_LLVM_CONFIG})

foreach(major 19 14)
  unset(config)
  find_program(config llvm-config-${major} NO_CACHE)
  ask_llvm(${config} include_dir --includedir)
  if(EXISTS ${include_dir}/llvm/MC/MCInst.h AND NOT ENCFUZZ_MORE_LLVM MATCHES "(^|;)llvm-${major}=")
    add_llvm_plugin(llvm-${major} ${config})
  endif()
endforeach()

foreach(entry ${ENCFUZZ_MORE_LLVM})
  if(NOT entry MATCHES "^([A-Za-z0-9_-]+)=(.+)$")
    message(FATAL_ERROR "ENCFUZZ_MORE_LLVM has '${entry}', which is not NAME=PREFIX.")
  endif()
  add_llvm_plugin(${CMAKE_MATCH_1} ${CMAKE_MATCH_2}/bin/llvm-config)
endforeach()

# encfuzz builds it when it is needed. This gives editors and linters its flags.
add_library(llvm-show OBJECT EXCLUDE_FROM_ALL ../programs/show_llvm.cpp)
set_target_properties(llvm-show PROPERTIES CXX_STANDARD 17)
target_link_libraries(llvm-show PRIVATE llvm-mc)

add_library(llvm-bare-decoder STATIC EXCLUDE_FROM_ALL back_end.cpp bare_decoder.cpp)
set_target_properties(llvm-bare-decoder PROPERTIES CXX_STANDARD 20)
target_link_libraries(llvm-bare-decoder PRIVATE llvm-mc)
encfuzz_unite(llvm-bare-decoder)
