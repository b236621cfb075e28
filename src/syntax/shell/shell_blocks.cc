#include "syntax/shell/shell_blocks.h"

#include <numeric>
#include <utility>

#include "base/text.h"
#include "syntax/shell/shell_lexer.h"

namespace trainargs {
namespace {

class BlockFinder {
 public:
  explicit BlockFinder(std::size_t offset) : at_(offset) {}

  void take_operator(std::string_view name) {
    const bool was_empty = std::exchange(starts_command_, true);
    const std::string_view before = std::exchange(last_operator_, name);
    if (name == "\n" && was_empty) return;
    if (name == "&&" || name == "||") {
      if (name == "||") end_chain();
      if (!is_in(Opener::chain)) open(Opener::chain, Kind::branch);
    } else if (name == "(") {
      open(Opener::parenthesis, Kind::subshell);
    } else if (name != "|") {
      end_chain();
      if (name == ";;") next_branch();
      if (name == ")" && is_in(Opener::parenthesis)) close();
      if (name == ")" && before == "(") names_function_ = true;
    }
  }

  void take_word(const Word& word) {
    last_operator_ = {};
    at_ = word.span.begin;
    const bool is_keyword = (starts_command_ || names_function_) && take_keyword(word.text);
    if (!is_keyword && contains(word.text, " ")) {  // bash -c "cd src && python train.py"
      open(Opener::keyword, Kind::branch);
      at_ = word.span.end;
      close();
    }
    at_ = word.span.end;
    starts_command_ = is_keyword;
  }

  std::vector<BlockEdge> take_edges() { return std::move(edges_); }

 private:
  using Kind = BlockEdge::Kind;
  enum class Opener : std::uint8_t { keyword, parenthesis, chain };

  bool take_keyword(std::string_view word) {
    if (among({"if", "do", "case", "{"}, word)) {
      open(Opener::keyword, std::exchange(names_function_, false) ? Kind::function : Kind::branch);
    } else if (among({"else", "elif"}, word)) {
      next_branch();
    } else if (among({"fi", "done", "esac", "}"}, word)) {
      if (is_in(Opener::keyword)) close();
    } else {
      if (word == "function") names_function_ = true;
      return among({"then", "while", "until", "!"}, word);
    }
    return true;
  }

  [[nodiscard]] bool is_in(Opener opener) const { return !open_.empty() && open_.back() == opener; }

  void open(Opener opener, Kind kind) {
    open_.push_back(opener);
    edges_.push_back({kind, at_});
  }

  void close() {
    open_.pop_back();
    edges_.push_back({Kind::end, at_});
  }

  void end_chain() {
    if (is_in(Opener::chain)) close();
  }

  void next_branch() {
    if (!is_in(Opener::keyword)) return;
    close();
    open(Opener::keyword, Kind::branch);
  }

  std::vector<BlockEdge> edges_;
  std::vector<Opener> open_;
  std::size_t at_;
  std::string_view last_operator_;
  bool starts_command_ = true;
  bool names_function_ = false;
};

}  // namespace

std::vector<BlockEdge> block_edges(std::string_view script, std::size_t offset) {
  Word text{std::string(script), std::vector<std::uint32_t>(script.size())};
  std::iota(text.offsets.begin(), text.offsets.end(), offset);
  const ShellVariables none;
  ExpansionBudget budget;
  ShellTrace trace;
  ShellLexer lexer(text, false, none, budget, trace);
  BlockFinder finder(offset);
  try {
    while (lexer.advance()) {
      if (const std::string_view name = lexer.take_operator(); !name.empty()) {
        finder.take_operator(name);
      } else {
        for (const Word& word : lexer.take_word(false)) finder.take_word(word);
      }
    }
  } catch (const ReadFailure&) {
    return finder.take_edges();  // the reader of its commands reports the fault
  }
  return finder.take_edges();
}

}  // namespace trainargs
