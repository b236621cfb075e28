#include "rules/checkpoints/resuming.h"

namespace trainargs {

void check_sharded_resume(const Reading& config, const Checkpoint& checkpoint, Findings& findings) {
  constexpr Field kResume = Field::resume_from_checkpoint;
  const auto report = [&](const Prediction& what, std::string message) -> Finding& {
    return findings.add(what, Rule::cannot_resume, name_of(kResume), config.span(kResume),
                        std::move(message));
  };
  const std::optional<CommandLine>& command = config.config().command;
  if (config.is_on(Field::deepspeed) && !checkpoint.has_file_like("global_step")) {
    report(kCrash,
           "DeepSpeed resumes only from a `global_step` folder, and this checkpoint has none")
        .with_help(
            "`save_only_model` leaves it out; load the checkpoint as the model, and start afresh");
  } else if (checkpoint.has_file_like("pytorch_model_fsdp") && !config[Field::fsdp].truthy()) {
    report(kCrash.doubted_if(!command || command->launcher.program == Launcher::accelerate,
                             "the launcher may turn FSDP on"),
           "FSDP saved this checkpoint, and only a run with FSDP resumes from it");
  }
}

}  // namespace trainargs
