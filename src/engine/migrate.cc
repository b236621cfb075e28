#include "engine/migrate.h"

#include <algorithm>

#include "base/json_text.h"
#include "base/limits.h"
#include "migrate/launcher_notes.h"
#include "model/runs/links.h"
#include "model/runs/load.h"
#include "model/runs/pinned_source.h"
#include "model/runs/snapshot_class.h"
#include "rules/checkpoints/resume.h"

namespace trainargs {
namespace {

Redacted origin_text(const Migration& migration, const Input& input) {
  return redact(json_document(origin_document(migration.origin)), input.sources);
}

}  // namespace

Converter::Converter(FileSystem& files, ConvertRequest request,
                     const std::vector<std::string>& paths)
    : files_(files),
      request_(std::make_shared<const ConvertRequest>(std::move(request))),
      places_(request_->destination, paths),
      index_(std::make_unique<Index>(files)),
      pins_(std::make_unique<PinFinder>(files)) {}

ConvertedFile Converter::convert_path(const Found& found) const {
  if (request_->replace && !found.bytes && !found.failure && found.path != "-") {
    // Only the very bytes that were converted may be deleted.
    Found held = found;
    const std::uint64_t size = files_.status(found.path).size;
    if (size <= limits::kFileBytes) held.bytes = files_.read_start(found.path, limits::kFileBytes);
    if (held.bytes) return convert_path(held);
  }
  Input input = load_run(files_, found);
  for (Config& config : input.configs) find_class_of_snapshot(*index_, found, config);
  const bool is_pickle =
      input.sources[0].syntax == Syntax::pickle || last_part(found.path, '/') == kPickleName;
  ConvertedFile file = convert(found, std::move(input));
  if (request_->replace && is_pickle && files_.status(found.path).exists())
    file.conversions[0].pickle = replace(found, *file.input, file.conversions[0]);
  return file;
}

PickleFate Converter::replace(const Found& found, const Input& input,
                              Conversion& conversion) const {
  Diagnostics& findings = conversion.findings;
  if (is_failure(conversion.status)) return keep_pickle(findings, "it was not converted");
  if (!found.bytes || input.sources[0].syntax != Syntax::pickle)
    return keep_pickle(findings, "it is no file in the format of a pickle");
  if (conversion.origin_path.empty() || !request_->destination.is_beside_input())
    return keep_pickle(findings, "its JSON and origin file do not both lie beside it");
  const ConvertedPickle pickle{found.path, *found.bytes, input.configs[0], conversion.output_path};
  if (!request_->policy.dry_run) return replace_pickle(files_, pickle, findings);
  return foresee_replacing(files_, pickle, conversion.json.text(),
                           origin_text(*conversion.migration, input).text(), findings);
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
  Conversion conversion{Status::failed, input.findings};
  const MigrateOptions& given = request_->options;
  PinnedSource source = pinned_source(*pins_, input, config, given.from, given.to);
  if (source.stack != given.from) {
    auto options = std::make_shared<MigrateOptions>(given);
    options->from = source.stack;
    conversion.options = std::move(options);
  }
  conversion.migration =
      migrate(config, input.sources, conversion.options ? *conversion.options : given);
  if (!source.evidence.empty()) conversion.migration->evidence = std::move(source.evidence);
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
  if (is_failure(conversion.status) || (request_->policy.dry_run && !request_->replace)) return;
  const Redacted origin = origin_text(*conversion.migration, input);
  if (request_->with_origin && destination.file.empty()) {
    conversion.origin_path = origin_path_for(path);
    if (const Status status = writer.put_origin(path, origin); is_failure(status))
      conversion.status = status;
  } else if (conversion.status == Status::written) {
    writer.remove_stale_origin(path, origin);
  }
}

}  // namespace trainargs
