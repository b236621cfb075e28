#include "engine/migrate.h"

#include <algorithm>

#include "base/json_text.h"
#include "migrate/launcher_notes.h"
#include "model/runs/links.h"
#include "model/runs/load.h"
#include "rules/checkpoints/resume.h"

namespace trainargs {

Converter::Converter(FileSystem& files, ConvertRequest request,
                     const std::vector<std::string>& paths)
    : files_(files),
      request_(std::make_shared<const ConvertRequest>(std::move(request))),
      places_(request_->destination, paths),
      classes_(std::make_unique<OwnClasses>(files)) {}

ConvertedFile Converter::convert_path(const Found& found) const {
  Input input = load_run(files_, found);
  for (Config& config : input.configs) classes_->find_class_of_snapshot(found, config);
  return convert(found, std::move(input));
}

ConvertedFile Converter::convert_words(const std::vector<std::string>& words) const {
  return convert({""}, read_command_words(words));
}

void Converter::link(Input& input) const {
  if (!input.readable) return;
  const MigrateOptions& options = request_->options;
  if (!request_->fsdp_config.empty()) {
    attach_fsdp_config(files_, input, request_->fsdp_config);
  } else if (std::ranges::count(options.drop, "fsdp_config") == 0 &&
             !find_entry(options.set, "fsdp_config")) {
    follow_links(files_, input, options.best_effort ? Severity::warning : Severity::error);
  }
}

ConvertedFile Converter::convert(const Found& found, Input input) const {
  link(input);
  if (request_->options.to.release()) learn_architecture(files_, found, input);
  require_configs(input);
  if (input.configs.size() > 1 && !request_->destination.file.empty()) {
    input.findings
        .error(Rule::output_conflict, {}, {},
               concat("the script has ", count_of(input.configs.size(), "training command"),
                      ", and -o takes one"))
        .with_help("without `-o`, each gets a numbered file");
  }
  ConvertedFile file{request_, std::make_unique<const Input>(std::move(input))};
  if (file.input->findings.has_errors()) {
    file.conversions.push_back({Status::failed, file.input->findings});
    return file;
  }
  file.conversions.reserve(file.input->configs.size());
  for (std::size_t index = 0; index < file.input->configs.size(); ++index)
    file.conversions.push_back(convert_config(found, *file.input, index));
  return file;
}

Conversion Converter::convert_config(const Found& found, const Input& input,
                                     std::size_t index) const {
  const Config& config = input.configs[index];
  Conversion conversion{Status::failed, input.findings,
                        migrate(config, input.sources, request_->options)};
  conversion.findings.append(conversion.migration->findings);
  note_launcher_settings(config, input.sources, conversion.findings);
  if (conversion.migration->failed()) return conversion;
  conversion.output_path = places_.path_for(found, input.configs.size() > 1 ? index + 1 : 0);
  conversion.json = redact(json_document(conversion.migration->output), input.sources);
  conversion.status = Status::written;
  if (conversion.output_path != "-") write(found, input, conversion);
  return conversion;
}

void Converter::write(const Found& found, const Input& input, Conversion& conversion) const {
  const std::string& path = conversion.output_path;
  const Destination& destination = request_->destination;
  const bool was_listed = destination.is_beside_input() && !found.is_argument;
  OutputWriter writer(files_, request_->policy, destination,
                      was_listed ? found.neighbours : Neighbours(), conversion.findings);
  const auto is_input = [&](const FileStatus& output) {
    return last_part(path, '/') == kPickleName || places_.is_named_input(path) ||
           std::ranges::any_of(input.sources, [&](const Source& source) {
             return files_.status(source.path).is_same_as(output);
           });
  };
  conversion.status = writer.put_output(path, conversion.json, is_input);
  if (is_failure(conversion.status) || request_->policy.dry_run) return;
  const Redacted origin =
      redact(json_document(origin_document(conversion.migration->origin)), input.sources);
  if (request_->with_origin && destination.file.empty()) {
    conversion.origin_path = origin_path_for(path);
    if (const Status status = writer.put_origin(path, origin); is_failure(status))
      conversion.status = status;
  } else if (conversion.status == Status::written) {
    writer.remove_stale_origin(path, origin);
  }
}

}  // namespace trainargs
