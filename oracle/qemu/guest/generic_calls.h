/* The system calls of the architectures that share Linux's newer numbering. */
#pragma once

enum {
  CALL_READ = 63,
  CALL_WRITE = 64,
  CALL_EXIT = 94,
  CALL_TIMER = 103,
  CALL_STACK = 132,
  CALL_SIGACTION = 134,
  CALL_MAP = 222,
  CALL_PROTECT = 226,
};
