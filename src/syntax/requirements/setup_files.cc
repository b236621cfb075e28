// setup.py and setup.cfg.
#include <algorithm>

#include "base/text.h"
#include "syntax/requirements/requirement.h"

namespace trainargs {
namespace {

/// The names under which a setup.py lists what is always installed.
bool lists_requirements(std::string_view name) {
  return std::ranges::all_of(split(name, "_"), [](std::string_view word) {
    return among({"install", "requires", "required", "requirements", "reqs", "deps", "dependencies",
                  "pkgs", "packages", "base", "core"},
                 word);
  });
}

/// Scripts build their lists in too many ways to follow, so each string that reads as a requirement
/// counts, in the group of the name that it is assigned to.
class SetupScanner {
 public:
  explicit SetupScanner(std::string_view text) : text_(text) {}

  Dependencies scan() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == '#') {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (c == '"' || c == '\'') {
        take_string();
      } else if (is_word_character(c)) {
        take_name();
      } else {
        if (c == '(' || c == '[' || c == '{') ++depth_;
        if ((c == ')' || c == ']' || c == '}') && depth_ > 0) --depth_;
        if ((c == '\n' && depth_ == 0) || (c == ',' && depth_ <= owner_depth_)) owner_.clear();
        ++at_;
      }
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] std::string_view ahead() const {
    return text_.substr(std::min(text_.find_first_not_of(" \t", at_), text_.size()));
  }

  void own(std::string_view name) {
    constexpr std::size_t kLongest = 100;
    owner_ = lower(name.substr(0, kLongest));
    owner_depth_ = depth_;
  }

  void take_name() {
    const std::size_t begin = at_;
    while (at_ < text_.size() && is_word_character(text_[at_])) ++at_;
    const bool is_assigned = ahead().starts_with('=') && !ahead().starts_with("==");
    // `deps: list[str] = [...]`
    const bool is_annotated = depth_ == 0 && owner_.empty() && ahead().starts_with(": ");
    if (is_assigned || is_annotated) own(text_.substr(begin, at_ - begin));
  }

  void take_string() {
    const std::string triple(3, text_[at_]);
    const std::string_view quote = text_.substr(at_, text_.substr(at_, 3) == triple ? 3 : 1);
    const std::size_t begin = at_ += quote.size();
    while (at_ < text_.size() && !text_.substr(at_).starts_with(quote) &&
           (quote.size() > 1 || text_[at_] != '\n')) {
      at_ += text_[at_] == '\\' ? 2U : 1U;
    }
    const std::string_view content = text_.substr(begin, at_ - begin);
    at_ = std::min(at_ + quote.size(), text_.size());
    if (depth_ > 0 && ahead().starts_with(':')) return own(content);  // a key of extras_require
    std::optional<Dependency> dependency = parse_requirement(content, span_within(text_, content));
    if (!dependency || owner_.empty()) return;
    if (ahead().starts_with('+') || ahead().starts_with('%')) dependency->versions.reset();
    // A bare name may as well be a keyword, or the key of a look-up.
    if (dependency->versions == VersionRange::any() && !lists_requirements(owner_)) return;
    if (!lists_requirements(owner_)) dependency->group = owner_;
    dependency->is_conditional = dependency->is_conditional || ahead().starts_with("if ");
    found_.all.push_back(std::move(*dependency));
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::string owner_;
  std::size_t owner_depth_ = 0;
  Dependencies found_;
};

}  // namespace

Dependencies read_setup_script(std::string_view text) { return SetupScanner(text).scan(); }

Dependencies read_setup_config(std::string_view text) {
  constexpr std::size_t kLongestKey = 100;
  Dependencies found;
  std::string_view section;
  std::string_view key;
  for (const std::string_view line : split(text, "\r\n")) {
    std::string_view value = trim(line);
    if (value.empty() || value.starts_with('#') || value.starts_with(';')) continue;
    if (line.starts_with('[')) {
      section = value;
      key = {};
      continue;
    }
    if (line[0] != ' ' && line[0] != '\t') {
      const std::size_t sign = std::min(line.find_first_of("=:"), line.size() - 1);
      key = trim(line.substr(0, std::min(sign, kLongestKey)));
      value = trim(line.substr(sign + 1));
    }
    const bool is_required = section == "[options]" && key == "install_requires";
    if (!is_required && section != "[options.extras_require]") continue;
    if (is_required && value.starts_with("file:")) {
      for (const std::string_view path : split(value.substr(value.find(':') + 1), ", "))
        found.includes.emplace_back(path);
    } else if (std::optional<Dependency> dependency =
                   parse_requirement(value.substr(0, value.find(" #")), span_within(text, value))) {
      if (!is_required) dependency->group = key;
      found.all.push_back(std::move(*dependency));
    }
  }
  return found;
}

}  // namespace trainargs
