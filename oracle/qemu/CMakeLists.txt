# The sandbox and the guest programs of the oracle `qemu`. Without them it reports "not checked".
find_library(ENCFUZZ_SECCOMP_LIBRARY seccomp)
find_path(ENCFUZZ_SECCOMP_INCLUDE seccomp.h)
find_program(ENCFUZZ_GUEST_COMPILER NAMES clang-22 clang-21 clang-20 clang-19)
find_program(ENCFUZZ_GUEST_LINKER NAMES ld.lld-22 ld.lld-21 ld.lld-20 ld.lld-19)
if(NOT ENCFUZZ_SECCOMP_LIBRARY OR NOT ENCFUZZ_SECCOMP_INCLUDE OR NOT ENCFUZZ_GUEST_COMPILER
    OR NOT ENCFUZZ_GUEST_LINKER)
  message(STATUS "Oracle qemu: not built, for want of libseccomp, or of clang and lld 19 or later")
  return()
endif()

set(folder ${PROJECT_BINARY_DIR}/guests)
add_executable(encfuzz-sandbox sandbox/main.cpp)
target_include_directories(encfuzz-sandbox SYSTEM PRIVATE ${ENCFUZZ_SECCOMP_INCLUDE})
target_link_libraries(encfuzz-sandbox PRIVATE ${ENCFUZZ_SECCOMP_LIBRARY})
set_target_properties(encfuzz-sandbox PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
add_dependencies(encfuzz-worker encfuzz-sandbox)
install(TARGETS encfuzz-sandbox DESTINATION ${ENCFUZZ_LIBRARY_DIR}/guests COMPONENT runtime)

# A guest lies at `base`, beyond the reach of any displacement from a case. It must use no register
# that its stub carries through the handler.
function(encfuzz_add_guest name stub base)
  set(guest ${CMAKE_CURRENT_SOURCE_DIR}/guest)
  add_custom_command(OUTPUT ${folder}/${name}
    COMMAND ${ENCFUZZ_GUEST_COMPILER} ${ARGN} -std=c2x -O2 -Wall -Wextra
      $<$<BOOL:${ENCFUZZ_WERROR}>:-Werror> -ffreestanding -fno-builtin -fno-strict-aliasing
      -fno-stack-protector -fno-vectorize -fno-slp-vectorize "-DSTUB=\"${stub}.h\""
      -I${PROJECT_SOURCE_DIR} -c ${guest}/guest.c -o ${name}.o
    COMMAND ${ENCFUZZ_GUEST_LINKER} -static -s -e _start --image-base=${base} ${name}.o
      -o ${folder}/${name}
    DEPENDS ${guest}/guest.c ${guest}/protocol.h ${guest}/generic_calls.h ${guest}/${stub}.h
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(encfuzz-guests PRIVATE ${folder}/${name})
  install(PROGRAMS ${folder}/${name} DESTINATION ${ENCFUZZ_LIBRARY_DIR}/guests COMPONENT runtime)
endfunction()

add_custom_target(encfuzz-guests)
add_dependencies(encfuzz-sandbox encfuzz-guests)
set(low 0x70000000)
set(high 0x2000000000)
encfuzz_add_guest(aarch64 aarch64 ${high} --target=aarch64-linux-gnu -mgeneral-regs-only -fPIE)
encfuzz_add_guest(arm arm ${low} --target=armv7a-linux-gnueabi -mfloat-abi=soft -fno-pic)
encfuzz_add_guest(loongarch64 loongarch64 ${high} --target=loongarch64-linux-gnu -mno-lsx -fPIE)
encfuzz_add_guest(mips32 mips ${low} --target=mips-linux-gnu -mfp32 -mno-abicalls -G0 -fno-pic)
encfuzz_add_guest(ppc64 ppc64 ${low} --target=powerpc64-linux-gnu -mabi=elfv2 -mno-altivec -fno-pic)
encfuzz_add_guest(riscv32 riscv ${low} --target=riscv32-linux-gnu -march=rv32ima_zicsr -mabi=ilp32 -fPIE)
encfuzz_add_guest(riscv64 riscv ${high} --target=riscv64-linux-gnu -march=rv64ima_zicsr -mabi=lp64 -fPIE)
encfuzz_add_guest(sparcv9 sparcv9 ${low} --target=sparcv9-linux-gnu -fno-pic -mcmodel=small)
encfuzz_add_guest(systemz systemz ${high} --target=s390x-linux-gnu -msoft-float -fPIE)
encfuzz_add_guest(x86-64 x86_64 ${high} --target=x86_64-linux-gnu -mgeneral-regs-only -fPIE)
encfuzz_add_guest(mips32r6 mips ${low} --target=mips-linux-gnu -march=mips32r6 -mno-abicalls -G0 -fno-pic)
encfuzz_add_guest(mips64 mips ${low} --target=mips64-linux-gnuabi64 -mno-abicalls -G0 -fno-pic)
encfuzz_add_guest(ppc64le ppc64 ${low} --target=powerpc64le-linux-gnu -mno-altivec -fno-pic)
