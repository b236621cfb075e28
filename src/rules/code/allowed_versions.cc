#include "rules/code/allowed_versions.h"

#include <algorithm>

#include "catalog/classes.h"
#include "catalog/trainers.h"
#include "rules/subject.h"

namespace trainargs {
namespace {

class Narrowing {
 public:
  explicit Narrowing(const CheckOptions& options) : options_(options) {}

  void by_trainer(const Config& call) {
    const TrainerInfo& trainer = *find_trainer(call.class_name);
    require(trainer.library, trainer.versions);
    for (const Entry& entry : call.entries())
      require(trainer.library, versions_taking(trainer, entry.key));
  }

  void by_arguments(const Config& call) {
    if (may_mean_another_class(call, options_.stack)) return;
    const ClassInfo* known = find_class(call.class_name);
    if (known) require(known->library, known->versions);
    for (const Entry& entry : call.entries()) {
      if ((call.own_class && call.own_class->declared.contains(entry.key)) ||
          std::ranges::count(options_.extra_fields, entry.key) > 0) {
        continue;
      }
      const ReleaseSet declaring = known ? versions_declaring(*known, entry.key) : ReleaseSet();
      const std::optional<Field> field = entry.key.field();
      // A name that both libraries have had shows nothing of either.
      if (field && declaring.empty()) require(Library::transformers, info(*field).releases);
      if (!field && known) require(known->library, declaring);
    }
  }

  [[nodiscard]] const Stack& allowed() const { return allowed_; }

 private:
  void require(Library library, ReleaseSet taking) {
    if (!allowed_.has(library)) {
      // A release that nothing names is judged whatever the other libraries ask for.
      const bool is_open = library == Library::transformers && options_.releases().empty();
      allowed_.set(library, is_open ? all_releases() : options_.stack.possible(library));
    }
    if (taking.contains(allowed_[library].last()))
      allowed_.set(library, allowed_[library] & taking);
  }

  const CheckOptions& options_;
  Stack allowed_;
};

}  // namespace

Stack versions_allowed_by_code(const Input& input, const CheckOptions& options) {
  // The examples of a page are programs of their own.
  if (input.sources.empty() || input.sources[0].syntax != Syntax::python) return {};
  Narrowing narrowing(options);
  for (const Config& config : input.configs) {
    const Code* code = config.code.get();
    if (!code || code->guard != python::Guard::none || code->may_take_more || code->is_patched)
      continue;
    if (code->use == Code::Use::trainer) narrowing.by_trainer(config);
    if (code->use == Code::Use::arguments)
      narrowing.by_arguments(code->constructed ? *code->constructed : config);
  }
  return narrowing.allowed();
}

}  // namespace trainargs
