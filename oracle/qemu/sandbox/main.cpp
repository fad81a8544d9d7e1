// encfuzz-sandbox PARENT PROGRAM ARGUMENT...: runs a program that may read files and use its three
// streams, and do nothing else. It ends with the process PARENT.
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <utility>

namespace {

constexpr int kFailed = 125;
constexpr rlim_t kMaxData = rlim_t{1} << 30;
constexpr rlim_t kMaxFiles = 32;

// None of these reaches beyond the process. A program that `execve` starts keeps the filter.
constexpr std::array kHarmless = {"access",
                                  "arch_prctl",
                                  "brk",
                                  "clock_getres",
                                  "clock_gettime",
                                  "clock_nanosleep",
                                  "close",
                                  "execve",
                                  "exit",
                                  "exit_group",
                                  "faccessat",
                                  "fstat",
                                  "futex",
                                  "getegid",
                                  "geteuid",
                                  "getgid",
                                  "getpid",
                                  "getrandom",
                                  "getrlimit",
                                  "gettid",
                                  "gettimeofday",
                                  "getuid",
                                  "lseek",
                                  "madvise",
                                  "mmap",
                                  "mprotect",
                                  "mremap",
                                  "munmap",
                                  "nanosleep",
                                  "newfstatat",
                                  "pread64",
                                  "read",
                                  "readlink",
                                  "readlinkat",
                                  "restart_syscall",
                                  "rseq",
                                  "rt_sigaction",
                                  "rt_sigprocmask",
                                  "rt_sigreturn",
                                  "rt_sigsuspend",
                                  "sched_getaffinity",
                                  "sched_yield",
                                  "set_robust_list",
                                  "set_tid_address",
                                  "setitimer",
                                  "sigaltstack",
                                  "statx",
                                  "sysinfo",
                                  "uname"};

scmp_arg_cmp with_bits(unsigned argument, scmp_datum_t mask, scmp_datum_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

// Gives 0, or the cause as a negative errno.
int set_filter() {
  const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ERRNO(EPERM)),
                                                      seccomp_release);
  if (!filter) return -ENOMEM;
  int error = seccomp_attr_set(filter.get(), SCMP_FLTATR_API_SYSRAWRC, 1);
  const auto add = [&](uint32_t action, const char* call,
                       std::initializer_list<scmp_arg_cmp> when) {
    if (error == 0)
      error = seccomp_rule_add_array(filter.get(), action, seccomp_syscall_resolve_name(call),
                                     when.size(), when.begin());
  };
  for (const char* call : kHarmless) add(SCMP_ACT_ALLOW, call, {});
  add(SCMP_ACT_ALLOW, "openat", {with_bits(2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY)});
  for (const char* call : {"write", "writev"})
    add(SCMP_ACT_ALLOW, call, {{0, SCMP_CMP_LE, STDERR_FILENO, 0}});
  add(SCMP_ACT_ALLOW, "clone", {with_bits(0, CLONE_THREAD, CLONE_THREAD)});
  // A filter cannot read its flags. This answer makes the C library use `clone`.
  add(SCMP_ACT_ERRNO(ENOSYS), "clone3", {});
  for (const char* call : {"kill", "tgkill"})
    add(SCMP_ACT_ALLOW, call, {{0, SCMP_CMP_EQ, static_cast<scmp_datum_t>(getpid()), 0}});
  add(SCMP_ACT_ALLOW, "prlimit64", {{2, SCMP_CMP_EQ, 0, 0}});
  return error != 0 ? error : seccomp_load(filter.get());
}

bool set_limits() {
  for (const auto& [resource, most] : {std::pair{RLIMIT_CORE, rlim_t{0}},
                                       {RLIMIT_FSIZE, 0},
                                       {RLIMIT_DATA, kMaxData},
                                       {RLIMIT_NOFILE, kMaxFiles}}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = limit.rlim_max < most ? limit.rlim_max : most;
    if (setrlimit(resource, &limit) != 0) return false;
  }
  return true;
}

int fail(const char* what, int cause) {
  dprintf(STDERR_FILENO, "%s: %s\n", what, std::strerror(cause));
  return kFailed;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return fail("usage: encfuzz-sandbox PARENT PROGRAM ARGUMENT...", EINVAL);
  // The parent may have ended before this was asked.
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != std::strtol(argv[1], nullptr, 10))
    return fail("it cannot be made to end with its parent", ESRCH);
  closefrom(STDERR_FILENO + 1);
  if (!set_limits()) return fail("its limits cannot be set", errno);
  if (const int error = set_filter(); error != 0)
    return fail("the seccomp filter cannot be set", -error);
  // QEMU takes options from the environment, which may also hold secrets.
  std::array<char*, 1> nothing{};
  execve(argv[2], argv + 2, nothing.data());
  return fail(argv[2], errno);
}
