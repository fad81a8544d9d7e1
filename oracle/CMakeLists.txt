add_library(encfuzz-oracle STATIC
  installation.cpp
  isolated_oracle.cpp
  lift/annotation.cpp
  lift/discovery.cpp
  lift/guard_fit.cpp
  lift/lift.cpp
  lift/operand_fit.cpp
  lift/region.cpp
  lift/row_fit.cpp
  lift/simplify.cpp
  lift/table_builder.cpp
  oracle.cpp
  plugin.cpp)
target_link_libraries(encfuzz-oracle PUBLIC encfuzz-tables Threads::Threads ${CMAKE_DL_LIBS})

add_executable(encfuzz-worker worker_main.cpp)
target_link_libraries(encfuzz-worker PRIVATE encfuzz-oracle)
# A symbol bound late is bound again in every forked worker, and every library slows the fork.
target_link_options(encfuzz-worker PRIVATE LINKER:-z,now LINKER:--as-needed)

include(${PROJECT_SOURCE_DIR}/cmake/Plugins.cmake)
add_subdirectory(llvm)
add_subdirectory(capstone)
