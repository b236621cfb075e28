#include "base/text.h"
#include "syntax/requirements/readers.h"

namespace trainargs {
namespace {

/// Rewrites one line after the other, each in place.
class DockerfileScript {
 public:
  /// `line` is without its line break.
  void rewrite(std::string& line) {
    const std::string_view words = trim(line);
    if (!here_end_.empty()) {
      const bool ends = words == here_end_;
      if (ends) here_end_.clear();
      if (ends || !is_shell_) blank(line, 0, line.size());
      return;
    }
    // Docker takes comments and empty lines out of a continued instruction.
    const bool is_empty = words.empty() || words.starts_with('#');
    const bool was_continued = is_continued_;
    if (!is_empty) is_continued_ = words.ends_with('\\');
    if (!is_empty && !was_continued) begin_instruction(line);
    if (is_empty || !is_shell_) blank(line, 0, line.size());
    if (is_list_) blank_list_marks(line);
    if (is_continued_ && !is_empty && is_shell_) line[line.rfind('\\')] = ' ';
  }

  [[nodiscard]] bool is_continued() const { return is_continued_; }

 private:
  static void blank_list_marks(std::string& line) {
    bool is_quoted = false;
    for (char& c : line) {
      is_quoted = is_quoted != (c == '"');
      if (!is_quoted && (c == '[' || c == ']' || c == ',')) c = ' ';
    }
  }

  static void blank(std::string& line, std::size_t begin, std::size_t size) {
    line.replace(begin, size, size, ' ');
  }

  void begin_instruction(std::string& line) {
    const std::vector<std::string_view> words = split(line);
    const auto offset = [&](std::string_view word) {
      return static_cast<std::size_t>(word.data() - line.data());
    };
    const std::string instruction = upper(words[0]);
    is_shell_ = among({"RUN", "ARG", "ENV"}, instruction);
    is_list_ = words.size() > 1 && words[1].starts_with("[\"");
    if (instruction == "ENV" && words.size() > 2 && !contains(words[1], "="))
      line[offset(words[2]) - 1] = '=';  // ENV NAME value
    for (const std::string_view word : words) {
      const std::vector<std::string_view> parts = split(word, "<-'\"");
      if (!word.starts_with("<<") || word.starts_with("<<<") || parts.empty()) continue;
      here_end_ = parts[0];
      // Any other is the input of a program, or a file.
      is_shell_ = is_shell_ && (words.size() == 2 || among(words, "bash") || among(words, "sh"));
      blank(line, offset(word), word.size());
    }
    blank(line, offset(words[0]), words[0].size());
  }

  std::string here_end_;
  bool is_shell_ = false;
  bool is_list_ = false;  // RUN ["pip", "install", ...]
  bool is_continued_ = false;
};

}  // namespace

std::string dockerfile_as_shell(std::string_view text) {
  DockerfileScript docker;
  std::string script;
  while (script.size() < text.size()) {
    const std::string_view rest = text.substr(script.size());
    std::string line(rest.substr(0, rest.find('\n')));
    docker.rewrite(line);
    script += line;
    if (line.size() < rest.size()) script += docker.is_continued() ? ' ' : '\n';
  }
  return script;
}

}  // namespace trainargs
