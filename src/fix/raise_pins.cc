#include "fix/raise_pins.h"

#include <algorithm>

#include "base/failure.h"
#include "base/not_found.h"
#include "base/text.h"
#include "catalog/api.h"
#include "catalog/clashes.h"
#include "rules/grader.h"
#include "secrets/secrets.h"
#include "syntax/markdown/markdown.h"
#include "syntax/python/magics.h"
#include "syntax/requirements/install_commands.h"

namespace trainargs {
namespace {

/// What a package must become.
struct Wanted {
  std::string exact;  // "5.27.1"
  std::string range;  // ">=5.27"
};

std::optional<Wanted> wanted_of_library(Library library, const Dependency& asked,
                                        const Stack& target) {
  const VersionRange allowed = asked.versions.value_or(VersionRange::any());
  const ReleaseSet pinned = versions_in(library, allowed);
  if (target.has(library)) {
    const LibraryVersion& version = info(library, target[library].last());
    // The code is about to need the target, so a lower floor no longer holds.
    if (asked.versions && !pinned.empty() && pinned.first() == target[library].last())
      return std::nullopt;
    const bool is_newest = target[library].last() == newest(library);
    const std::string cap =
        is_newest ? ""
                  : concat(",<", info(library,
                                      {static_cast<std::uint8_t>(target[library].last().index + 1)})
                                     .first);
    return Wanted{std::string(version.last_patch), concat(">=", version.first, cap)};
  }
  ReleaseSet fitting = all_versions(library);
  for (const Release version : all_versions(library)) {
    const bool clashes = std::ranges::any_of(kAllLibraries, [&](Library other) {
      const ReleaseSet one = ReleaseSet::of(version);
      return find_clash(other, target[other], library, one) ||
             find_clash(library, one, other, target[other]);
    });
    if (clashes) fitting = fitting - ReleaseSet::of(version);
  }
  if (fitting.empty() || !(fitting & pinned).empty()) return std::nullopt;
  const LibraryVersion& least = info(library, fitting.first());
  return Wanted{std::string(least.last_patch), concat(">=", least.first)};
}

/// For a package that is none of our libraries, such as `tokenizers`.
std::optional<Wanted> wanted_of_other(const Dependency& asked, const Stack& target) {
  VersionRange fitting = VersionRange::any();
  std::vector<std::string_view> clauses;
  for (const OtherRequirement& one : kOtherRequirements) {
    if (one.package != asked.package || (one.versions & target[one.library]).empty()) continue;
    const VersionRange narrower =
        fitting & parse_specifier(one.specifier, Notation::pip).value_or(VersionRange::any());
    if (narrower != fitting) clauses.push_back(one.specifier);
    fitting = narrower;
  }
  if (!asked.versions || fitting.empty() || !(fitting & *asked.versions).empty())
    return std::nullopt;
  return Wanted{"", join(clauses, ",")};
}

/// One version of such a package takes one version of torch, or the other way round. With only a
/// floor, the installer finds that which goes with the raised torch.
std::optional<Wanted> wanted_beside_torch(const Dependency& asked) {
  const std::string_view specifier = asked.specifier;
  const std::size_t digit = specifier.find_first_not_of("=~^");
  const bool is_tied = std::ranges::any_of(kTiedToTorch, [&](std::string_view name) {
    return name.ends_with('-') ? asked.package.starts_with(name) : asked.package == name;
  });
  if (!is_tied || digit == kNone || !is_digit(specifier[digit])) return std::nullopt;
  std::string_view version = specifier.substr(digit);
  version = version.substr(0, version.find_first_not_of("0123456789."));
  return Wanted{"", concat(">=", version.substr(0, version.find_last_not_of('.') + 1))};
}

/// The specifier in the manner of the old one.
std::string respelled(std::string_view old, const Wanted& wanted) {
  const std::string_view sign = old.substr(0, old.find_first_of("0123456789"));
  const bool is_single = !old.empty() && old.find_first_of(",|") == kNone;
  const bool names_one = is_single && among({"==", "=", "", "^", "~", "~=", "==="}, trim(sign));
  return names_one && !wanted.exact.empty() ? concat(sign, wanted.exact) : wanted.range;
}

bool is_command(DependencyFile kind) {
  return kind == DependencyFile::shell_script || kind == DependencyFile::dockerfile;
}

/// None if the requirement is not written out where it stands.
Splices splices_for_pin(const PinFile& file, const Dependency& asked, const Wanted& wanted) {
  const std::string_view text = file.source->text;
  if (!asked.span.known || asked.is_fork) return {};
  const std::string_view line =
      text.substr(asked.span.begin, text.find('\n', asked.span.begin) - asked.span.begin);
  const std::string_view written = text.substr(asked.span.begin, asked.span.end - asked.span.begin);
  const auto replaced = [&](std::size_t at, std::size_t size, std::string with) {
    const bool is_quoted =
        written.starts_with('"') || written.starts_with('\'') || contains(written, "\"");
    if (is_command(file.kind) && !is_quoted && with.find_first_of("<>") != kNone)
      with = concat("'", with, "'");  // or the shell takes it for a redirection
    return Splices{{asked.span.begin + at, asked.span.begin + at + size, std::move(with)}};
  };
  if (const std::size_t url = line.find("git+"); contains(written, "://")) {
    const std::size_t begin = written.find_first_not_of("\"'");
    const std::size_t end = std::min(line.find_first_of(" \t\r\"';", url), line.size());
    if (url == kNone || wanted.exact.empty() ||
        !(begin == url || written.substr(begin).starts_with(asked.package)))
      return {};
    return replaced(begin, end - begin, concat(asked.package, "==", wanted.exact));
  }
  if (asked.specifier.empty()) {
    std::size_t end = lower(line).find(asked.package);
    if (end == kNone || !asked.versions) return {};
    end += asked.package.size();
    if (line.substr(end).starts_with('[')) end = line.find(']', end) + 1;
    return replaced(end, 0, wanted.range);
  }
  const std::size_t sign =
      asked.specifier.starts_with("==") && !contains(line, asked.specifier) ? 2 : 0;
  const std::string_view old = std::string_view(asked.specifier).substr(sign);
  const std::size_t at = line.find(old);
  if (at == kNone) return {};
  // Conda's name of a build belongs to the old version.
  const bool has_build = line.substr(at + old.size()).starts_with('=');
  const std::size_t size =
      has_build ? std::min(line.find_first_of(" \t\r\"'", at), line.size()) - at : old.size();
  return replaced(at, size, respelled(old, wanted));
}

std::string_view command_that_locks(const PinFile& file) {
  const std::string_view name = last_part(file.source->path, '/');
  if (file.kind == DependencyFile::pipfile_lock) return "pipenv lock";
  if (file.kind == DependencyFile::conda_lock)
    return name.starts_with("pixi") ? "pixi lock" : "conda-lock";
  if (file.kind == DependencyFile::toml_lock) {
    if (name.starts_with("pylock")) return "pip lock";
    return name.starts_with("uv")    ? "uv lock"
           : name.starts_with("pdm") ? "pdm lock"
                                     : "poetry lock";
  }
  const std::string_view head = std::string_view(file.source->text).substr(0, 300);
  if (contains(head, "autogenerated by uv")) return "uv pip compile";
  return contains(head, "autogenerated by pip-compile") ? "pip-compile" : "";
}

}  // namespace

RaisedPins raise_pins(const PinFile& file, const Stack& target) {
  RaisedPins raised{{*file.source}};
  const std::string_view lock = command_that_locks(file);
  const bool raises_torch = std::ranges::any_of(file.asked, [&](const Dependency& asked) {
    return find_library(asked.package) == Library::torch &&
           wanted_of_library(Library::torch, asked, target);
  });
  for (const Dependency& asked : file.asked) {
    const std::optional<Library> library = find_library(asked.package);
    std::optional<Wanted> wanted =
        library ? wanted_of_library(*library, asked, target) : wanted_of_other(asked, target);
    if (!wanted && raises_torch) wanted = wanted_beside_torch(asked);
    // A name alone gets the newest, which is all that a command can mean by it.
    const bool is_bare = asked.versions == VersionRange::any();
    const bool takes_newest =
        !library || !target.has(*library) || target[*library].last() == newest(*library);
    if (!wanted || (is_bare && takes_newest && (is_command(file.kind) || !asked.specifier.empty())))
      continue;
    const Splices splices = lock.empty() ? splices_for_pin(file, asked, *wanted) : Splices();
    const std::string old = concat("`", asked.package, asked.versions ? asked.specifier : "", "`");
    const std::string anew = concat("`", asked.package, respelled(asked.specifier, *wanted), "`");
    if (!splices.empty()) {
      raised.edits.splices.insert(raised.edits.splices.end(), splices.begin(), splices.end());
      raised.edits.note(
          {.rule = Rule::stale_pin, .span = asked.span, .message = concat(old, " becomes ", anew)},
          *file.source);
      continue;
    }
    add_graded(raised.left, {.effect = Effect::crash, .is_guessed = true}, Rule::stale_pin,
               asked.package, asked.span, concat(old, " does not ask for the target"))
        .with_help(lock.empty() ? concat("ask for ", anew) : concat("run `", lock, "`"));
    if (!lock.empty()) break;
  }
  Value no_tree;
  Diagnostics told_by_check;
  if (!raised.edits.source.notebook) record_secrets(no_tree, raised.edits.source, 0, told_by_check);
  return raised;
}

PinFile installs_of(const Source& source) {
  const bool has_header = source.syntax == Syntax::python && !source.notebook;
  PinFile file{std::make_shared<const Source>(source),
               has_header ? DependencyFile::script_header : DependencyFile::shell_script};
  Dependencies found;
  try {
    if (has_header || source.syntax == Syntax::shell)
      found = read_dependencies(file.kind, source.text);
  } catch (const ReadFailure&) {
    return file;  // `check` says so
  }
  if (source.syntax == Syntax::markdown) {
    for (const Command& command : commands_in_page(source.text, 0)) read_install(command, found);
  }
  for (const auto& [span, syntax] : source.notebook ? source.embedded : std::vector<Embedded>()) {
    if (syntax != Syntax::shell) continue;
    for (const Command& command : python::commands_of(source.text, span))
      read_install(command, found);
  }
  file.asked = std::move(found.all);
  return file;
}

}  // namespace trainargs
