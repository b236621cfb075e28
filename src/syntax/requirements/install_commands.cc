#include "syntax/requirements/install_commands.h"

#include <algorithm>

#include "base/not_found.h"
#include "base/text.h"
#include "syntax/requirements/requirement.h"

namespace trainargs {
namespace {

bool is_pip(std::string_view program) {
  constexpr std::string_view kPip = "pip";
  return program.starts_with(kPip) &&
         program.find_first_not_of("0123456789.", kPip.size()) == kNone;
}

bool is_conda(std::string_view program) { return among({"conda", "mamba", "micromamba"}, program); }

struct Installer {
  std::size_t first_argument;
  bool is_conda;
};

/// It may follow others: `sudo python -m pip -q install`, `conda run -n x pip install`.
std::optional<Installer> find_installer(const Command& command) {
  if (among({"echo", "printf"}, command[0].text)) return std::nullopt;
  std::string_view program;
  for (std::size_t at = 0; at < command.size(); ++at) {
    const std::string_view word = command[at].text;
    if (word.starts_with('-')) continue;
    if ((is_pip(program) && word == "install") || (program == "uv" && word == "add"))
      return Installer{at + 1, false};
    if (is_conda(program) && among({"install", "create"}, word)) return Installer{at + 1, true};
    program = last_part(word, '/');
  }
  return std::nullopt;
}

bool asks_for_upgrade(const Word& word) {
  const bool is_short = word.text.starts_with('-') && !word.text.starts_with("--");
  return among({"--upgrade", "--force-reinstall", "--ignore-installed"}, word.text) ||
         (is_short && contains(word.text, "U"));
}

bool names_requirements_file(std::string_view option, const Installer& installer) {
  if (installer.is_conda) return option == "--file";
  const bool is_short = option.starts_with('-') && !option.starts_with("--");
  return (is_short && (option.ends_with('r') || option == "-c")) ||  // -qr
         among({"--requirement", "--requirements", "--constraint", "--constraints", "--override",
                "--overrides"},
               option);
}

/// Only those matter whose value may look like a package.
bool takes_other_value(std::string_view option) {
  return among({"-c", "-f", "-i", "-n", "-p", "-t", "--channel", "--extra", "--extra-index-url",
                "--find-links", "--group", "--index-url", "--name", "--no-binary", "--only-binary",
                "--prefix", "--python", "--target"},
               option);
}

}  // namespace

void read_install(const Command& command, Dependencies& found) {
  const std::optional<Installer> installer = find_installer(command);
  if (!installer) return;
  const bool upgrades = std::ranges::any_of(command, asks_for_upgrade);
  for (std::size_t at = installer->first_argument; at < command.size(); ++at) {
    const Word& word = command[at];
    if (names_requirements_file(command[at - 1].text, *installer)) {
      if (word.is_known()) found.includes.push_back({word.text, word.span});
      continue;
    }
    if (word.text.starts_with('-') || takes_other_value(command[at - 1].text)) continue;
    std::string text = word.text;
    std::ranges::replace(text, kUnknownPart, '$');
    std::optional<Dependency> wanted = installer->is_conda
                                           ? parse_conda_requirement(text, word.span)
                                           : parse_requirement(text, word.span);
    if (!wanted) continue;
    wanted->upgrades = upgrades;
    wanted->skips_requirements = std::ranges::count(command, "--no-deps", &Word::text) > 0;
    found.all.push_back(std::move(*wanted));
  }
}

Dependencies installs_in(std::string_view script) {
  Dependencies found;
  for (const Command& command : read_shell(script, 0)) read_install(command, found);
  return found;
}

}  // namespace trainargs
