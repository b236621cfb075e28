#include "syntax/markdown/markdown.h"

#include <algorithm>
#include <optional>

#include "base/failure.h"
#include "base/not_found.h"
#include "base/text.h"

namespace trainargs {
namespace {

struct Fence {
  std::string_view marks;
  std::string_view info;
};

std::optional<Fence> fence_in(std::string_view line) {
  constexpr std::size_t kFewestMarks = 3;
  const std::size_t indent = line.find_first_not_of(" \t");
  if (indent == kNone || (line[indent] != '`' && line[indent] != '~')) return std::nullopt;
  const std::size_t end = std::min(line.find_first_not_of(line[indent], indent), line.size());
  const Fence fence{line.substr(indent, end - indent), trim(line.substr(end))};
  // Backticks that close on their own line are inline code.
  return fence.marks.size() >= kFewestMarks && !contains(fence.info, "`") ? std::optional(fence)
                                                                          : std::nullopt;
}

std::optional<CodeBlock::Language> language_named(std::string_view info) {
  const std::vector<std::string_view> words = split(info, " \t{}.,");
  const std::string name = words.empty() ? "" : lower(words[0]);
  if (among({"python", "py", "python3", "ipython"}, name)) return CodeBlock::Language::python;
  if (among({"", "sh", "bash", "shell", "zsh", "console", "shell-session", "shellscript"}, name))
    return CodeBlock::Language::shell;
  return std::nullopt;
}

/// Writes an expansion of the same length over code[begin, end).
void make_unknown(std::string& code, std::size_t begin, std::size_t end) {
  code.replace(begin, end - begin, concat("$", std::string(end - begin - 1, '_')));
}

/// The end of a `<name>`, `{name}` or `[name]` that begins here; `at` if none does.
std::size_t end_of_bracketed(std::string_view code, std::size_t at) {
  constexpr std::string_view kOpeners = "<{[";
  constexpr std::size_t kLongest = 120;
  const std::size_t kind = kOpeners.find(code[at]);
  const std::string_view rest = code.substr(at + 1, kLongest);
  if (kind == kNone || rest.empty() || !(is_word_character(rest[0]) || rest[0] == '-')) return at;
  if (at > 0 && (code[at - 1] == '$' || (code[at] == '[' && is_word_character(code[at - 1]))))
    return at;
  const std::size_t close =
      rest.find_first_of(concat(std::string_view(">}]").substr(kind, 1), "\n\"'"));
  return close != kNone && rest[close] == ">}]"[kind] ? at + close + 2 : at;
}

/// The end of a word such as `YOUR_SEED`, `xxx` or `...` that begins here; `at` if none does.
std::size_t end_of_stand_in(std::string_view code, std::size_t at) {
  if (at == 0 || (code[at - 1] != ' ' && code[at - 1] != '=')) return at;
  const std::size_t end = std::min(code.find_first_of(" \t\r\n", at), code.size());
  const std::string_view word = code.substr(at, end - at);
  const auto consists_of = [&](std::string_view characters) {
    return word.size() > 1 && word.find_first_not_of(characters) == kNone;
  };
  const bool is_name = consists_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") && !word_as_boolean(word);
  return is_name || consists_of("x") || consists_of(".") ? end : at;
}

std::string as_script(std::string_view block) {
  std::string code(block);
  for (std::size_t at = 0; at < code.size(); ++at) {
    const std::string_view rest = std::string_view(code).substr(at);
    const bool is_prompt =
        rest.starts_with("$ ") || rest.starts_with("> ") || rest.starts_with('!');
    const std::size_t before = at == 0 ? kNone : code.find_last_not_of(' ', at - 1);
    if (is_prompt && (before == kNone || code[before] == '\n')) {
      code[at] = ' ';
    } else if (const std::size_t end =
                   std::max(end_of_bracketed(code, at), end_of_stand_in(code, at));
               end > at) {
      make_unknown(code, at, end);
      at = end - 1;
    }
  }
  return code;
}

}  // namespace

std::vector<CodeBlock> code_blocks(std::string_view page) {
  std::vector<CodeBlock> blocks;
  std::optional<Fence> open;
  std::size_t begin = 0;
  for (std::size_t at = 0, next = 0; at < page.size(); at = next) {
    next = std::min(page.find('\n', at), page.size() - 1) + 1;
    const std::optional<Fence> fence = fence_in(page.substr(at, next - at));
    if (!fence) continue;
    if (!open) {
      open = fence;
      begin = next;
    } else if (fence->marks.starts_with(open->marks) && fence->info.empty()) {
      if (const std::optional<CodeBlock::Language> language = language_named(open->info))
        blocks.push_back({*language, begin, at});
      open.reset();
    }
  }
  return blocks;
}

std::vector<Command> commands_in_page(std::string_view page, std::uint8_t source) {
  std::vector<Command> commands;
  for (const CodeBlock& block : code_blocks(page)) {
    const std::string_view code = page.substr(block.begin, block.end - block.begin);
    if (block.language != CodeBlock::Language::shell || !contains(code, "--")) continue;
    try {
      for (Command& command : read_shell(as_script(code), source, {.offset = block.begin}))
        commands.push_back(std::move(command));
    } catch (const ReadFailure&) {
      continue;  // it may be output, or only a part of a script
    }
  }
  return commands;
}

}  // namespace trainargs
