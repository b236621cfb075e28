#include "syntax/shell/launch.h"

#include <algorithm>

#include "base/text.h"
#include "syntax/shell/launcher_flags.h"

namespace trainargs {
namespace {

bool is_flag(const Word& word) {
  const std::string_view name = std::string_view(word.text).substr(0, word.text.find('='));
  return name.size() > 2 && name.starts_with("--") && !contains(name, " ") &&
         name.find(kUnknownPart) == std::string_view::npos;
}

bool is_python_file(const Word& word) { return word.text.ends_with(".py") && word.text[0] != '-'; }

/// `accelerate` counts once its `launch` has been seen.
std::optional<Launcher> launcher_named(const Word& word) {
  const std::string_view name = last_part(word.text, '/');
  constexpr std::string_view kPython = "python";
  if (name == "torchrun") return Launcher::torchrun;
  if (name == "deepspeed") return Launcher::deepspeed;
  if (name == "accelerate-launch") return Launcher::accelerate;
  if (name == "accelerate") return Launcher::unknown;
  const bool is_python =
      name.starts_with(kPython) &&
      name.find_first_not_of("0123456789.", kPython.size()) == std::string_view::npos;
  return is_python ? std::optional(Launcher::python) : std::nullopt;
}

bool is_launcher(const Word& word) { return launcher_named(word).has_value(); }

/// For the word after `python -m`, or after `accelerate`.
std::optional<Launcher> launcher_module(std::string_view name) {
  if (among({"torch.distributed.run", "torch.distributed.launch"}, name)) return Launcher::torchrun;
  if (among({"launch", "accelerate.commands.launch"}, name)) return Launcher::accelerate;
  if (name == "deepspeed.launcher.runner") return Launcher::deepspeed;
  const bool is_other = name.starts_with("torch.distributed.") || name.starts_with("deepspeed") ||
                        name.starts_with("accelerate.");
  return is_other ? std::optional(Launcher::unknown) : std::nullopt;
}

Word after_equals(const Word& word) {
  const std::size_t begin = word.text.find('=') + 1;
  Word value{word.text.substr(begin), {}, word.span};
  if (word.offsets.empty()) return value;
  value.offsets.assign(word.offsets.begin() + static_cast<std::ptrdiff_t>(begin),
                       word.offsets.end());
  if (word.offsets[0] == word.span.begin && word.span.form == Form::plain) {
    value.span.begin = word.offsets[begin - 1] + 1;
  } else {
    value.span.form = Form::block;  // the quotes enclose the flag too
  }
  return value;
}

bool only_mentions(std::span<const Word> command) {
  return command.empty() || among({"echo", "printf", "pip", "which", "git"}, command[0].text);
}

/// The index of a framework's own program, where the next word tells it to train.
std::optional<std::size_t> find_framework(std::span<const Word> command) {
  for (std::size_t at = 0; at + 1 < command.size() && !only_mentions(command); ++at) {
    if (is_python_file(command[at])) break;
    const std::string_view program = last_part(command[at].text, '/');
    const std::string_view task = command[at + 1].text;
    if ((program == "trl" && among({"sft", "dpo", "grpo", "kto", "reward", "rloo"}, task)) ||
        (program == "swift" && among({"sft", "pt", "rlhf"}, task)) ||
        (among({"llamafactory-cli", "lmf"}, program) && task == "train")) {
      return at;
    }
  }
  return std::nullopt;
}

/// The index of the launcher, which wrappers such as srun or nohup may precede.
std::optional<std::size_t> find_launcher(std::span<const Word> command) {
  if (only_mentions(command)) return std::nullopt;
  const auto script = std::ranges::find_if(command, is_python_file);
  auto launcher = std::find_if(command.begin(), script, is_launcher);
  if (launcher == script && script != command.end()) {  // $PYTHON train.py
    launcher =
        std::find_if_not(command.begin(), script, [](const Word& w) { return w.is_known(); });
  }
  if (launcher == script) return std::nullopt;
  return static_cast<std::size_t>(launcher - command.begin());
}

/// A job submitter passes on a whole command: `python submit.py --gpus 8 -- torchrun train.py`.
std::span<const Word> innermost(std::span<const Word> command) {
  constexpr std::size_t kWordsBeforeLauncher = 16;  // keeps the search linear
  for (std::size_t at = command.size(); at-- > 0;) {
    if (!among({"--", "&&"}, command[at].text)) continue;
    const std::span<const Word> rest = command.subspan(at + 1);
    if (find_launcher(rest.first(std::min(rest.size(), kWordsBeforeLauncher)))) return rest;
    if (command[at].text == "&&") command = command.first(at);
  }
  return command;
}

/// Takes the option that `words` begins with, and returns how many words follow as its value.
/// They end before the Python file.
std::size_t take_option(LauncherCall& call, std::span<const Word> words) {
  const Word& word = words[0];
  const bool has_next = words.size() > 1 && !words[1].text.starts_with("--");
  if (call.program == Launcher::python) return has_next && among({"-W", "-X"}, word.text) ? 1 : 0;
  const bool is_short = !word.text.starts_with("--");
  const std::size_t end = std::min(word.text.find('='), word.text.size());
  const std::size_t dashes = std::min<std::size_t>(is_short ? 1 : 2, end);
  Flag flag{word.text.substr(dashes, end - dashes), word.span_of_part(dashes, end)};
  const LauncherFlag* known = is_short ? find_short_flag(call.program, flag.name.substr(0, 1))
                                       : find_launcher_flag(call.program, flag.name);
  flag.attached = end < word.text.size() || (is_short && flag.name.size() > 1);
  if (end < word.text.size()) {
    flag.words.push_back(after_equals(word));
  } else if (flag.attached) {
    flag.words.push_back({word.text.substr(2), {}, word.span_of_part(2, end)});  // -r3
  }
  const bool takes_next = has_next && !flag.attached &&
                          (known ? known->takes != LauncherFlag::Takes::nothing : !is_short);
  if (takes_next) flag.words.push_back(words[1]);
  if (is_short && known) flag.name = known->name;
  if (contains(flag.name, std::string{kUnknownPart}) || (is_short && !known)) {
    call.hides_flags = true;
  } else {
    call.flags.push_back(std::move(flag));
  }
  return takes_next ? 1 : 0;
}

}  // namespace

CommandLine group_flags(std::span<const Word> words) {
  CommandLine line;
  for (const Word& word : words) {
    if (!is_flag(word)) {
      (line.flags.empty() ? line.positionals : line.flags.back().words).push_back(word);
      continue;
    }
    const std::size_t end = std::min(word.text.find('='), word.text.size());
    Flag flag{word.text.substr(2, end - 2), word.span_of_part(2, end)};
    flag.attached = end < word.text.size();
    if (flag.attached) flag.words.push_back(after_equals(word));
    line.flags.push_back(std::move(flag));
  }
  return line;
}

std::optional<CommandLine> launched_script(const Command& whole) {
  const std::span<const Word> command = innermost(whole);
  const auto line_after = [&](std::size_t script, std::size_t launcher) {
    CommandLine line = group_flags(command.subspan(script + 1));
    line.script = command[script].text;
    line.span = command[launcher].span;
    const auto skipped = static_cast<std::size_t>(command.data() - whole.data());
    line.flags_begin = skipped + script + 1 + line.positionals.size();
    line.flags_end = skipped + command.size();
    return line;
  };
  if (const std::optional<std::size_t> tool = find_framework(command)) {
    CommandLine line = line_after(*tool + 1, *tool);
    line.script = concat(last_part(command[*tool].text, '/'), " ", line.script);
    return line;
  }
  const std::optional<std::size_t> launcher = find_launcher(command);
  if (!launcher) return std::nullopt;
  const auto python_file = static_cast<std::size_t>(
      std::find_if(command.begin() + static_cast<std::ptrdiff_t>(*launcher), command.end(),
                   is_python_file) -
      command.begin());
  LauncherCall call{launcher_named(command[*launcher]).value_or(Launcher::unknown)};
  call.hides_flags = !command[*launcher].is_known() && call.program == Launcher::unknown;
  call.is_wrapped = *launcher > 0;
  for (std::size_t at = *launcher + 1; at < command.size(); ++at) {
    const Word& word = command[at];
    if (word.text.starts_with('-')) {
      at += take_option(call, command.subspan(at, std::max(python_file, at + 1) - at));
      continue;
    }
    const bool is_before_file = at < python_file && python_file < command.size();
    // The launcher's name may have been a wrapper's value: conda run -n deepspeed python train.py.
    std::optional<Launcher> inner = is_before_file ? launcher_named(word) : std::nullopt;
    if (!inner && !is_python_file(word)) inner = launcher_module(word.text);
    if (inner) {
      const bool runs_it = given_flag(call, "no_python") != nullptr;
      if (!runs_it) call = {.program = *inner, .is_wrapped = call.is_wrapped};
      continue;
    }
    // An unknown word before the Python file holds launcher flags: torchrun $ARGS train.py.
    if (!word.is_known() && is_before_file && command[at - 1].text != "-m") {
      call.hides_flags = true;
      continue;
    }
    CommandLine line = line_after(at, *launcher);
    if (const Flag* file = given_flag(call, "config_file"); file && !file->words.empty())
      line.launch_config = file->words[0];
    line.launcher = std::move(call);
    return line;
  }
  return std::nullopt;
}

}  // namespace trainargs
