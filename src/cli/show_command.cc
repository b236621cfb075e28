#include "cli/commands.h"
#include "cli/load.h"
#include "report/findings.h"
#include "value/json_text.h"
#include "value/utf8.h"

namespace trainargs {
namespace {

/// One setting on each line and no path, so that git can use it as a textconv.
void print_flat(Stream& out, const std::string& key, const Value& value) {
  if (!value.mapping() || (!value.truthy() && !key.empty())) {
    out << printable(key) << ": " << json_line(value) << "\n";
    return;
  }
  for (const Entry& entry : *value.mapping()) print_flat(out, dotted(key, entry.key), entry.value);
}

}  // namespace

ExitCode run_show(const Arguments& arguments, Console& console) {
  if (arguments.paths.size() != (arguments.training_words ? 0 : 1))
    throw UsageError("show takes one file");
  Found found{arguments.training_words ? "" : arguments.paths[0]};
  if (disk::is_folder(found.path)) found.path += concat("/", kPickleName);
  Input input =
      arguments.training_words ? read_command_words(*arguments.training_words) : load(found);
  follow_links(input, Severity::warning);
  if (input.readable && input.configs.empty()) {
    input.findings.error(Rule::not_training_arguments, {}, {},
                         "no command in this script passes Trainer arguments");
  }
  for (const Config& config : input.configs) {
    MigrateOptions options = arguments.migrate;
    options.best_effort = true;
    const bool as_stored =
        config.dialect != Dialect::foreign &&
        (arguments.all || (config.syntax != Syntax::pickle && !config.is_snapshot && !options.to));
    // What a script attached was set too, though the class would not take it back.
    if (config.is_snapshot && config.class_name.starts_with("transformers.")) {
      for (const Entry& entry : config.entries()) {
        if (!find_field(entry.key) && !is_machine_state(entry.key, config))
          options.keep.insert(entry.key);
      }
    }
    const Migration migration =
        migrate(config, input.sources, options, sibling_release(found, config));
    if (migration.failed()) {
      input.findings.append(migration.findings);
      continue;
    }
    const Value& shown = as_stored ? config.root : migration.output;
    if (arguments.style.format == Format::json) {
      console.out << json_document(shown);
      continue;
    }
    if (!config.class_name.empty())
      console.out << "# class: " << printable(config.class_name) << "\n";
    if (config.is_snapshot) console.out << "# release: " << describe(migration.sources) << "\n";
    if (config.command && input.configs.size() > 1)
      console.out << "# command: " << printable(config.command->script) << "\n";
    print_flat(console.out, "", shown);
  }
  std::string messages;
  FindingWriter(input.sources, input.findings)
      .text(messages, arguments.style_for(console.err),
            arguments.style.quiet ? Severity::error : Severity::warning);
  console.err << messages;
  return input.findings.has_errors() ? kFailure : kSuccess;
}

}  // namespace trainargs
