find_program(ENCFUZZ_LLVM_CONFIG NAMES llvm-config-22 llvm-config REQUIRED
  DOC "The llvm-config of the LLVM 22 that becomes the oracle `llvm`")

function(llvm_config variable)
  execute_process(COMMAND ${ENCFUZZ_LLVM_CONFIG} ${ARGN}
    OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  separate_arguments(output UNIX_COMMAND "${output}")
  set(${variable} "${output}" PARENT_SCOPE)
endfunction()

llvm_config(version --version)
if(NOT version MATCHES "^22\\.")
  message(FATAL_ERROR "${ENCFUZZ_LLVM_CONFIG} is LLVM '${version}', and the plugin needs 22. "
    "Run ci/install, or set ENCFUZZ_LLVM_CONFIG.")
endif()

# The MC layer alone, linked statically, is a sixth of libLLVM, and a worker that holds it forks
# that much sooner after a crash.
llvm_config(components --components)
list(FILTER components INCLUDE REGEX "(desc|info|asmparser|disassembler)$")
list(REMOVE_ITEM components asmparser)
llvm_config(libraries --link-static --libfiles ${components})
if(libraries)
  llvm_config(system_libraries --link-static --system-libs)
  list(FILTER system_libraries EXCLUDE REGEX "z3|xml2")
else()
  llvm_config(libraries --link-shared --libfiles)
endif()
llvm_config(include_dir --includedir)
llvm_config(has_rtti --has-rtti)

add_library(llvm-mc INTERFACE)
target_include_directories(llvm-mc SYSTEM INTERFACE ${include_dir})
target_link_libraries(llvm-mc INTERFACE ${libraries} ${system_libraries})
target_compile_options(llvm-mc INTERFACE $<$<NOT:$<BOOL:${has_rtti}>>:-fno-rtti>)

add_library(llvm-back-end OBJECT back_end.cpp)
set_target_properties(llvm-back-end PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_link_libraries(llvm-back-end PUBLIC llvm-mc)

add_library(llvm-bare-decoder STATIC EXCLUDE_FROM_ALL bare_decoder.cpp)
target_link_libraries(llvm-bare-decoder PRIVATE llvm-back-end)

encfuzz_add_plugin(llvm oracles assembler.cpp describe.cpp effects.cpp instruction.cpp plugin.cpp)
target_link_libraries(plugin-llvm PRIVATE llvm-back-end)
