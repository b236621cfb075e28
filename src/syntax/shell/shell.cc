#include "syntax/shell/shell.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "secrets/secrets.h"
#include "syntax/shell/batch_job.h"
#include "syntax/shell/shell_lexer.h"

namespace trainargs {

Span Word::span_of_part(std::size_t begin, std::size_t end) const {
  bool in_one_piece = begin < end && end <= offsets.size();
  for (std::size_t i = begin + 1; in_one_piece && i < end; ++i) {
    in_one_piece = offsets[i] == offsets[i - 1] + 1;
  }
  if (in_one_piece) return span_of(offsets[begin], offsets[end - 1] + 1, span.source, Form::plain);
  Span whole = span;
  whole.form = Form::block;
  return whole;
}

namespace {

void append(Word& to, const Word& more) {
  to.text += more.text;
  to.offsets.insert(to.offsets.end(), more.offsets.begin(), more.offsets.end());
}

/// The variables that the text names, outside comment lines, at an offset that is not `followed`.
NameSet names_not_followed(std::string_view text, std::span<const std::uint32_t> followed) {
  NameSet names;
  for (const std::string_view line : split(text, "\n")) {
    if (trim(line).starts_with('#')) continue;
    for (std::size_t at = line.find('$'); at != std::string_view::npos;
         at = line.find('$', at + 1)) {
      const auto offset = static_cast<std::size_t>(line.data() - text.data()) + at;
      if (std::ranges::binary_search(followed, offset)) continue;
      const std::string_view rest =
          line.substr(std::min(line.find_first_not_of("{#!", at + 1), line.size()));
      names.emplace(rest.begin(), std::ranges::find_if_not(rest, is_word_character));
    }
  }
  return names;
}

class Parser {
 public:
  explicit Parser(SourcedFiles sourced) : sourced_(std::move(sourced)) {}

  /// The values stand elsewhere, so that no fix edits an #SBATCH line.
  void assume_slurm(std::string_view text) {
    for (const auto& [name, value] : slurm_variables(text))
      variables_.assign(name, {Word{value, std::vector<std::uint32_t>(value.size(), kElsewhere)}});
  }

  std::vector<Command> take_commands() { return std::move(commands_); }

  std::vector<Word> take_other_words(std::string_view text) {
    std::vector<Word> words = std::move(trace_.redirections);
    const auto add = [&](const std::vector<Word>& more) {
      words.insert(words.end(), more.begin(), more.end());
    };
    add(passed_on_);
    std::ranges::sort(trace_.followed);
    const NameSet lost = names_not_followed(text, trace_.followed);
    for (const auto& [name, value] : assignments_) {
      if (lost.contains(name)) add(value);
    }
    return words;
  }

  void parse(const Word& text, std::size_t depth) {
    require_depth(depth);
    ShellLexer lexer(text, depth > 0, variables_, budget_, trace_);
    Pending pending;
    while (lexer.advance()) {
      if (const std::string_view control = lexer.take_operator(); !control.empty()) {
        const bool was_empty = pending.words.empty() && pending.assignments.empty();
        const bool conditional = among({"&&", "||"}, control) || (was_empty && pending.conditional);
        finish(std::exchange(pending, {.conditional = conditional}), depth);
        if (control == ";;") variables_.next_branch();
        if (control.starts_with("((")) forget_assigned_in(control);
      } else if (!takes_assignments(pending.words) || !take_assignment(lexer, pending)) {
        for (Word& word : lexer.take_word(true)) {
          if (!pending.words.empty() || !keyword(word.text))
            pending.words.push_back(std::move(word));
        }
      }
    }
    finish(std::move(pending), depth);
  }

 private:
  struct Pending {
    Command words{};
    std::vector<std::pair<std::string, std::vector<Word>>> assignments{};
    bool conditional = false;  // after && or ||
  };

  static bool takes_assignments(const Command& words) {
    return words.empty() ||
           among({"export", "local", "declare", "typeset", "readonly"}, words[0].text);
  }

  static bool sets_named_variables(const Command& words) {
    return among({"for", "select", "read", "mapfile", "readarray", "unset", "getopts", "let"},
                 words[0].text) ||
           (words[0].text == "printf" && words.size() > 1 && words[1].text == "-v");
  }

  bool keyword(std::string_view word) {
    if (among({"if", "do", "{"}, word)) {
      variables_.enter_block();
    } else if (among({"else", "elif"}, word)) {
      variables_.next_branch();
    } else if (among({"fi", "done", "esac", "}"}, word)) {
      variables_.leave_block();
    } else {
      if (word == "case") variables_.enter_block();
      return among({"then", "while", "until", "!"}, word);
    }
    return true;
  }

  bool take_assignment(ShellLexer& lexer, Pending& pending) {
    const std::string head = lexer.take_assignment();
    if (head.empty()) return false;
    const std::string name = head.substr(0, head.find_first_of("+="));
    const bool is_array = lexer.take("(");
    std::vector<Word> value = is_array ? take_array(lexer) : lexer.take_word(false);
    if (head.ends_with("+=")) {
      const std::vector<Word>* known = variables_.find(name);
      const std::vector<Word> unknown{Word{{kUnknownPart}, {0}}};
      std::vector<Word> before = known ? *known : unknown;
      for (const Word& word : before) budget_.spend(1, word.text.size());
      if (is_array || before.empty()) {
        before.insert(before.end(), value.begin(), value.end());
      } else {
        append(before[0], value[0]);
      }
      value = std::move(before);
    }
    pending.assignments.emplace_back(name, std::move(value));
    return true;
  }

  static std::vector<Word> take_array(ShellLexer& lexer) {
    std::vector<Word> items;
    while (lexer.advance()) {
      const std::string_view control = lexer.take_operator();
      if (control == ")") break;
      if (!control.empty()) continue;
      for (Word& word : lexer.take_word(true)) items.push_back(std::move(word));
    }
    return items;
  }

  /// Arithmetic, as after `let`, may assign to any name that it does not expand.
  void forget_assigned_in(std::string_view expression) {
    for (const std::string_view name : split(expression, " \t\r\n()+-*/%<>=!&|^,;?:")) {
      variables_.forget(std::string(name));
    }
  }

  /// `declare -i N=2*4` gives 8.
  static bool works_values_out(const Command& words) {
    return std::ranges::any_of(words, [](const Word& word) {
      return word.text.starts_with('-') && word.text.find_first_of("ilun") != std::string::npos;
    });
  }

  void finish(Pending pending, std::size_t depth) {
    Command& words = pending.words;
    for (auto& [name, value] : std::exchange(trace_.defaulted, {})) {
      if (!pending.conditional) variables_.assign(name, {std::move(value)});
    }
    for (const auto& assignment : pending.assignments) {
      const std::vector<Word>& value = assignment.second;
      assignments_.push_back(assignment);
      if (!takes_assignments(words))
        passed_on_.insert(passed_on_.end(), value.begin(), value.end());
    }
    if (takes_assignments(words)) {
      for (auto& [name, value] : pending.assignments) {
        // A sourced file is where tokens are kept, and nothing else would know them for secrets.
        const bool is_secret = is_secret_key(name) && !value.empty() && !value[0].offsets.empty() &&
                               value[0].offsets[0] == kElsewhere;
        if (pending.conditional || is_secret || works_values_out(words)) {
          variables_.forget(name);
        } else {
          variables_.assign(name, std::move(value));
        }
      }
    } else if (sets_named_variables(words)) {
      for (const Word& word : words) forget_assigned_in(word.text);
      passed_on_.insert(passed_on_.end(), words.begin(), words.end());
    } else if (among({"source", "."}, words[0].text) && words.size() > 1) {
      take_sourced(words[1].text, pending.conditional, depth + 1);
      commands_.push_back(std::move(words));
    } else if (const std::optional<Word> inner = inner_script(words);
               !inner || !parse_inner(*inner, depth + 1)) {
      commands_.push_back(std::move(words));
    }
  }

  /// Takes over the assignments of a sourced file. Its commands are judged when it has its turn.
  void take_sourced(const std::string& name, bool conditional, std::size_t depth) {
    constexpr std::size_t kMostSourced = 16;
    if (!sourced_ || ++sourced_count_ > kMostSourced) return;
    const std::optional<std::string> text = sourced_(name);
    if (!text) return;
    const std::size_t own_commands = commands_.size();
    if (conditional) variables_.enter_block();
    parse_inner({*text, std::vector<std::uint32_t>(text->size(), kElsewhere)}, depth);
    if (conditional) variables_.leave_block();
    commands_.resize(own_commands);
  }

  /// Inner text that does not parse is no fault of the script: a wrapper may join more words to it.
  bool parse_inner(const Word& text, std::size_t depth) {
    try {
      parse(text, depth);
    } catch (const ReadFailure& failure) {
      if (failure.finding().rule != Rule::syntax_error) throw;
      return false;
    }
    return true;
  }

  /// The text that `eval` or `bash -c` would run.
  static std::optional<Word> inner_script(const Command& words) {
    if (words[0].text == "eval") {
      Word joined{"", {}, words[0].span};
      for (std::size_t i = 1; i < words.size(); ++i) {
        append(joined, words[i]);
        append(joined, {" ", {words[i].span.end}});
      }
      return joined;
    }
    for (std::size_t i = 2; i < words.size(); ++i) {
      if (among({"bash", "sh"}, last_part(words[i - 2].text, '/')) &&
          among({"-c", "-lc"}, words[i - 1].text)) {
        return words[i];
      }
    }
    return std::nullopt;
  }

  ShellVariables variables_;
  ExpansionBudget budget_;
  ShellTrace trace_;
  SourcedFiles sourced_;
  std::size_t sourced_count_ = 0;
  std::vector<Command> commands_;
  std::vector<Word> passed_on_;
  std::vector<std::pair<std::string, std::vector<Word>>> assignments_;
};

Parser parsed(std::string_view text, std::uint8_t source, const ShellContext& context) {
  if (text.size() > limits::kScriptBytes)
    fail_limit("the size of the script", limits::kScriptBytes);
  Word script{std::string(text), std::vector<std::uint32_t>(text.size()), span_of(0, 0, source)};
  std::iota(script.offsets.begin(), script.offsets.end(), context.offset);
  Parser parser(context.sourced);
  parser.assume_slurm(text);
  parser.parse(script, 0);
  return parser;
}

}  // namespace

std::vector<Command> read_shell(std::string_view text, std::uint8_t source,
                                const ShellContext& context) {
  return parsed(text, source, context).take_commands();
}

ShellScript read_shell_script(std::string_view text, std::uint8_t source) {
  Parser parser = parsed(text, source, {});
  return {parser.take_commands(), parser.take_other_words(text)};
}

}  // namespace trainargs
