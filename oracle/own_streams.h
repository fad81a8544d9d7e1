// For a plugin that is built on demand, and linked with --wrap for these names.
//
// A static library that was compiled for a program expects the standard streams beside its own
// code, and could otherwise not go into a plugin. Capstone's default build is one.
#pragma once

#include <cstdio>

// NOLINTBEGIN: the linker prescribes the names.
extern "C" {
extern FILE* __real_stdout;
extern FILE* __real_stderr;
__attribute__((visibility("hidden"))) FILE* __wrap_stdout = __real_stdout;
__attribute__((visibility("hidden"))) FILE* __wrap_stderr = __real_stderr;
}
// NOLINTEND
