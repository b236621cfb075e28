#include "cli/terminal_width.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace trainargs {

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

}  // namespace trainargs
