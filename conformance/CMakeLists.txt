encfuzz_sources(sources compare/*.cpp observe/*.cpp run/*.cpp run/*/*.cpp triage/*.cpp)
add_library(encfuzz-conformance STATIC ${sources})
target_link_libraries(encfuzz-conformance PUBLIC encfuzz-oracle
  PRIVATE ${ENCFUZZ_ELF_LIBRARY} ${ENCFUZZ_YAML_LIBRARY})
encfuzz_unite(encfuzz-conformance)
encfuzz_precompile(encfuzz-conformance <conformance/run/report.h>)

encfuzz_sources(sources report/*.cpp)
add_library(encfuzz-report STATIC ${sources})
target_link_libraries(encfuzz-report PUBLIC encfuzz-conformance nlohmann_json::nlohmann_json
  PRIVATE pugixml::pugixml)
encfuzz_compile_quickly(encfuzz-report)
encfuzz_unite(encfuzz-report)
encfuzz_precompile(encfuzz-report <conformance/report/json.h> <conformance/run/report.h>)

foreach(asset style=report.css controls=controls.html matrix=matrix.html script=report.js
    llvm=../../oracle/programs/show_llvm.cpp capstone=../../oracle/programs/show_capstone.c
    zydis=../../oracle/programs/show_zydis.c zydis_facts=../../oracle/zydis/detail.h
    printer=../../oracle/programs/print_facts.h)
  string(REGEX MATCH "(.*)=(.*)" asset ${asset})
  file(READ report/${CMAKE_MATCH_2} ${CMAKE_MATCH_1})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/${CMAKE_MATCH_2})
endforeach()
file(GLOB readers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/oracle/capstone/detail/*.h)
foreach(reader ${readers})
  cmake_path(GET reader STEM name)
  file(READ ${reader} text)
  string(APPEND capstone_facts "{\"${name}\", R\"asset(${text})asset\"},")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${reader})
endforeach()
configure_file(report/assets.h.in ${PROJECT_BINARY_DIR}/generated/conformance/report/assets.h @ONLY)
target_include_directories(encfuzz-report PRIVATE ${PROJECT_BINARY_DIR}/generated)
