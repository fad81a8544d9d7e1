// The process: its standard streams and its exit codes.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <exception>

#include "cli/command_line.h"
#include "cli/terminal.h"

namespace encfuzz {
namespace {

constexpr int kBadInput = 2;
constexpr int kBadSetup = 3;

// Otherwise the next file to be opened would take a closed stream's number, and its text. Output
// stays unwritable, so that its loss is reported.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDOUT_FILENO ? O_RDONLY : O_RDWR);
}

void mask_broken_pipe(int how) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  sigprocmask(how, &signals, nullptr);
}

Result<Outcome> run_guarded(std::vector<std::string> words) {
  try {
    return run_command_line(Installation::beside_program(), std::move(words));
  } catch (const std::exception& error) {
    return bad_setup("{}", error.what());
  }
}

int run(std::vector<std::string> words) {
  fill_closed_streams();
  // A limit on the size of files is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // A reader that leaves, as `head` does, ends the process in the usual way, but only once a run
  // has written its reports.
  mask_broken_pipe(SIG_BLOCK);
  Result<Outcome> outcome = run_guarded(std::move(words));
  const bool lost = std::fflush(stdout) != 0 || std::ferror(stdout) != 0;
  mask_broken_pipe(SIG_UNBLOCK);

  if (!outcome) print_error(outcome.error().message);
  if (lost) print_error("cannot write to standard output: it is closed, or its disk is full");
  if (lost) return kBadSetup;
  if (outcome) return static_cast<int>(*outcome);
  return outcome.error().cause == Error::Cause::setup ? kBadSetup : kBadInput;
}

}  // namespace
}  // namespace encfuzz

int main(int count, char** arguments) { return encfuzz::run({arguments + 1, arguments + count}); }
