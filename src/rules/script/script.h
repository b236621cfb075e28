// The Python file that a run starts, for the rules that hold its code against the launch.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/trainers.h"
#include "project/flow/flow.h"
#include "rules/subject.h"

namespace trainargs {

/// It speaks only of the plain case: the file makes one of a library's trainers, and trains it.
class Script {
 public:
  /// Nothing in any other case, or if the trainer gets other arguments than the subject's.
  [[nodiscard]] static std::optional<Script> of(const Subject& subject);

  [[nodiscard]] const python::Tree& tree() const { return module_->tree; }
  /// The call that makes the trainer.
  [[nodiscard]] python::NodeId trainer() const { return trainer_; }
  [[nodiscard]] const TrainerInfo& trainer_class() const { return *class_; }
  /// Whether the word stands anywhere in the code, so that the script may see to that itself.
  [[nodiscard]] bool mentions(std::string_view word) const;
  /// The calls of a function, a class or a method of this name.
  [[nodiscard]] std::vector<python::NodeId> calls_of(std::string_view name) const;
  /// The calls of this method of the trainer.
  [[nodiscard]] std::vector<python::NodeId> trainer_calls(std::string_view method) const;
  /// The `from_pretrained` that gives the trainer its model; 0 unless there is just one.
  [[nodiscard]] python::NodeId model_loading() const;
  /// The text of a keyword's value; empty if the call has none.
  [[nodiscard]] std::string_view keyword(python::NodeId call, std::string_view name) const;
  /// Whether a call has arguments that we cannot name: `*x`, `**x`, or more than so many others.
  [[nodiscard]] bool hides_arguments(python::NodeId call, std::size_t positional = 0) const;
  /// `what`, in doubt if the node lies in a branch that the trainer's making does not.
  [[nodiscard]] Prediction at(python::NodeId node, const Prediction& what) const;
  /// "train.py:12".
  [[nodiscard]] std::string place(python::NodeId node) const;

 private:
  Script(const python::Module& module, python::NodeId trainer, const TrainerInfo& info)
      : module_(&module), trainer_(trainer), class_(&info) {}

  const python::Module* module_;
  python::NodeId trainer_;
  const TrainerInfo* class_;
};

void check_model_against_launch(const Subject& subject, const Script& script, Findings& findings);
void check_trainer_against_arguments(const Subject& subject, const Script& script,
                                     Findings& findings);

}  // namespace trainargs
