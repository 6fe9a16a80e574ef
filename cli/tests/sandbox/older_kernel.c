/* A library for LD_PRELOAD that makes a program see the Landlock of an older kernel.
 *
 * LANDLOCK_REPORTED is the version that the kernel claims to have. LANDLOCK_WORKING is the newest
 * version whose features it accepts. The real kernel enforces only what a ruleset asks for, so it then
 * leaves open all that the older kernel would. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>

enum { ASK_FOR_VERSION = 1, WAIT_KILLABLE_RECV = 1 << 5 };

struct ruleset {
  uint64_t files, network, scopes;
};

static long (*real_syscall)(long, ...);
static int reported, working;

__attribute__((constructor)) static void set_up(void) {
  real_syscall = dlsym(RTLD_NEXT, "syscall");
  reported = atoi(getenv("LANDLOCK_REPORTED"));
  working = atoi(getenv("LANDLOCK_WORKING"));
}

static int is_too_new(const struct ruleset *ruleset) {
  static const int number_of_file_rights[] = {0, 13, 14, 15, 15, 16, 16};
  return ruleset->files >> number_of_file_rights[working] || (ruleset->network && working < 4) ||
         (ruleset->scopes && working < 6);
}

static long fail(int error) {
  errno = error;
  return -1;
}

long syscall(long number, ...) {
  long words[6];
  va_list arguments;
  va_start(arguments, number);
  for (int index = 0; index < 6; index++) {
    words[index] = va_arg(arguments, long);
  }
  va_end(arguments);

  if (number == SYS_landlock_create_ruleset) {
    if (reported == 0) {
      return fail(ENOSYS);
    }
    if ((int)words[2] == ASK_FOR_VERSION) {
      return reported;
    }
    if (words[0] && is_too_new((const struct ruleset *)words[0])) {
      return fail(EINVAL);
    }
  }
  /* This flag of seccomp's came with Linux 5.19, as did version 2 of Landlock. */
  if (number == SYS_seccomp && working < 2 && (words[1] & WAIT_KILLABLE_RECV)) {
    return fail(EINVAL);
  }
  return real_syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
