// Methods of a project's trainer that the library now calls otherwise, or not at all.
#include <algorithm>

#include "base/text.h"
#include "rules/code/library_members.h"
#include "rules/code/module_subject.h"
#include "rules/missing_names.h"
#include "syntax/python/rewrites.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

using python::Kind;
using python::Lineage;
using python::NodeId;

constexpr std::string_view kScaleSwitch = "loss_is_scaled_for_ga";

class OverrideRule {
 public:
  OverrideRule(ModuleSubject& code, const Lineage& lineage, NodeId function)
      : code_(code),
        tree_(code.tree),
        lineage_(lineage),
        function_(function),
        name_(tree_.text_of(tree_.child(function, 1))),
        own_(signature_of_method(tree_, function)) {}

  void report(Findings& findings) {
    const std::vector<LibraryMember> bases = library_members(lineage_, name_);
    const auto is_present = [&](const LibraryMember& base) {
      return base.member->in(code_.newest_of(base.library)) != nullptr;
    };
    if (!bases.empty() && std::ranges::none_of(bases, is_present))
      return report_uncalled(bases.back(), findings);
    for (const LibraryMember& base : bases) {
      if (is_present(base) && report_refusal(base, findings)) return;
    }
  }

 private:
  /// Whether the project has a method of its own in place of the library's.
  [[nodiscard]] bool replaces(std::string_view method) const {
    const std::optional<python::Spot> own = own_method(lineage_, method);
    return own && super_calls_in(own->tree(), own->node, method).empty();
  }

  /// The calls that the library makes, and that its own method takes.
  [[nodiscard]] std::vector<CallShape> calls_in(const MemberEra& era) const {
    std::vector<CallShape> calls;
    for (const std::string_view text : split(era.calls, ",")) {
      CallShape call = CallShape::parse(text);
      if (!replaces(call.caller) && Signature::parse(era.signature).refusal_of(call).empty())
        calls.push_back(std::move(call));
    }
    return calls;
  }

  /// A call that the override has never taken shows that the project's runs do not get there, as
  /// one without evaluation does not. So only a call counts that is new, or whose caller it served.
  [[nodiscard]] std::optional<CallShape> refused_in(const MemberEra& era,
                                                    const ApiMember& member) const {
    for (const CallShape& call : calls_in(era)) {
      if (own_.refusal_of(call).empty()) continue;
      bool was_served = false;
      for (const MemberEra& other : member.eras) {
        for (const CallShape& earlier : calls_in(other)) {
          was_served =
              was_served || (earlier.caller == call.caller && own_.refusal_of(earlier).empty());
        }
      }
      const bool is_new_caller = std::ranges::any_of(member.eras, [&](const MemberEra& other) {
        return other.is_method() && !other.calls.empty() &&
               other.versions.first() < era.versions.first() &&
               !contains(other.calls, concat("@", call.caller)) &&
               Signature::parse(other.signature).parameters.size() == own_.parameters.size() &&
               call.keywords.empty();
      });
      if (was_served || is_new_caller) return call;
    }
    return std::nullopt;
  }

  Finding& add(const Prediction& what, std::string message, Findings& findings) const {
    return findings.add(
        what.doubted_if(!is_fully_known(lineage_), "another base may call it otherwise"),
        Rule::outdated_override, name_, tree_.span(tree_.child(function_, 1)), std::move(message));
  }

  void report_uncalled(const LibraryMember& base, Findings& findings) {
    const ReleaseSet having = base.member->versions();
    const bool was_called = std::ranges::any_of(
        base.member->eras, [](const MemberEra& era) { return !era.calls.empty(); });
    const bool is_called_here =
        code_.module.named(name_).size() > 1 + super_calls_in(tree_, function_, name_).size();
    if (!was_called || is_called_here || !code_.has_lost(base.library, having) ||
        !find_member(base.class_name, "")->in(code_.newest_of(base.library))) {
      return;
    }
    const std::optional<Prediction> lost =
        code_.unless(base.library, having, function_, kLostSetting);
    if (!lost) return;
    add(lost->doubted("the project may call it itself"),
        concat(code_.version_that_lost(base.library, having), " no longer calls `", name_,
               "`, so this override does nothing"),
        findings)
        .with_help("move its code to the method that does that work now");
  }

  bool report_refusal(const LibraryMember& base, Findings& findings) {
    ReleaseSet fitting = all_versions(base.library);
    for (const MemberEra& era : base.member->eras) {
      if (refused_in(era, *base.member)) fitting = fitting - era.versions;
    }
    const Release newest = code_.newest_of(base.library);
    const std::optional<Prediction> crash = code_.unless(base.library, fitting, function_);
    if (!crash) return false;
    const Release refusing = (code_.versions(base.library).expected - fitting).last();
    const MemberEra& era = *base.member->in(refusing);
    const Signature now = Signature::parse(era.signature);
    const CallShape call = *refused_in(era, *base.member);
    const bool is_one_way = std::ranges::any_of(calls_in(era), [&](const CallShape& other) {
      return other.caller == call.caller && own_.refusal_of(other).empty();
    });
    Finding& finding =
        add(crash
                ->doubted_if(replaces("train") || replaces("_inner_training_loop"),
                             "the project's own loop may be its only caller")
                .doubted_if(is_one_way || !find_member("transformers.Trainer", call.caller),
                            "only some runs call it so"),
            concat("this `", name_, "` ", own_.refusal_of(call), ", so ",
                   title_of(base.library, refusing), " cannot call it"),
            findings);
    finding.with_help(concat("the library's takes `(", now.spelled(), ")`"));
    if (is_a_namesake_of(now)) {
      finding.with_more_help("yours does other work, so give it another name");
    } else if (refusing == newest) {
      offer_widening(base, now, finding);
    }
    return true;
  }

  /// The library came to use the name later, as with `get_batch_samples`.
  [[nodiscard]] bool is_a_namesake_of(const Signature& now) const {
    return own_.parameters.size() > 1 &&
           std::ranges::none_of(own_.parameters, [&](const Signature::Parameter& own) {
             return now.find(own.name);
           });
  }

  /// The library's parameters that the override lacks, if it has all before them in their order.
  [[nodiscard]] std::vector<std::string_view> added_in(const Signature& now) const {
    std::vector<std::string_view> added;
    if (own_.positions() < own_.parameters.size() || own_.takes_more_positions) return added;
    for (std::size_t at = 0; at < now.parameters.size(); ++at) {
      const std::string_view name = now.parameters[at].name;
      const Signature::Parameter* same = own_.find(name);
      const bool has_moved = same && (at >= own_.parameters.size() || same != &own_.parameters[at]);
      if (has_moved) return {};
      if (at >= own_.parameters.size()) added.push_back(name);
    }
    return added;
  }

  void offer_widening(const LibraryMember& base, const Signature& now, Finding& finding) {
    const std::vector<std::string_view> added = added_in(now);
    const auto is_used = [&](std::string_view name) {
      return std::ranges::any_of(code_.module.named(name), [&](NodeId node) {
        return tree_.child(function_, 1) < node && node < function_ &&
               !tree_.is_child(node, Kind::attribute, 1) && !tree_.is_child(node, Kind::keyword);
      });
    };
    if (added.empty() || std::ranges::any_of(added, is_used)) return;
    python::Lines parameters;
    python::Lines arguments;
    for (const std::string_view name : added) {
      parameters.push_back(concat(name, "=None"));
      arguments.push_back(concat(name, "=", name));
    }
    Rewriting fix(code_.module);
    const NodeId last = tree_.child(tree_.child(function_, 2), own_.parameters.size());
    fix.add(python::add_elements_after(tree_, last, parameters));
    const std::vector<NodeId> calls = super_calls_in(tree_, function_, name_);
    FixNeeds needs{base.library, all_versions(base.library)};
    if (name_ == "compute_loss") {
      keep_scale_of_loss(fix, finding);
      needs = {Library::transformers,
               find_member("transformers.Trainer", kScaleSwitch)->versions()};
    } else if (!calls.empty()) {
      for (const NodeId call : calls) fix.add(python::add_arguments(tree_, call, arguments));
      needs.versions = versions_taking(base, {0, added, true});
    } else if (name_ == "training_step") {
      finding.with_more_help(
          "divide the loss by `self.current_gradient_accumulation_steps` before `backward`, which "
          "no "
          "longer does so");
      return;
    }
    code_.offer(finding, fix, needs);
  }

  /// With only the parameter added, the Trainer would take a batch's mean for a part of the sum
  /// over an update, and the step would grow by the accumulation. The count is not passed on
  /// either, so that the library's loss stays such a mean.
  void keep_scale_of_loss(Rewriting& fix, Finding& finding) const {
    finding.with_more_help(concat("if its loss is a batch's mean, set `", kScaleSwitch,
                                  " = False` on the class, or the step grows by the accumulation"));
    if (lineage_.own[0]->members.contains(kScaleSwitch)) return;
    const NodeId body = tree_.parent(function_);
    const NodeId first = tree_.child(body, tree_.kind(tree_.child(body)) == Kind::string ? 1 : 0);
    fix.add(python::insert_before(
        tree_, first,
        {concat(kScaleSwitch, " = False  # compute_loss returns a batch's mean"), ""}));
  }

  ModuleSubject& code_;
  const python::Tree& tree_;
  const Lineage& lineage_;
  NodeId function_;
  std::string_view name_;
  Signature own_;
};

}  // namespace

void check_overrides(ModuleSubject& code, Findings& findings) {
  const python::Tree& tree = code.tree;
  for (std::size_t index = 0; index < code.module.program.classes.size(); ++index) {
    const python::ClassDefinition& definition = code.module.program.classes[index];
    const auto is_of_trainer = [](const std::string& name) {
      return find_member("transformers.Trainer", name) || find_member("trl.DPOTrainer", name) ||
             find_member("trl.SFTTrainer", name) || find_member("trl.GRPOTrainer", name);
    };
    if (definition.bases.empty() || std::ranges::none_of(definition.members, is_of_trainer))
      continue;
    const Lineage lineage =
        python::lineage_of(python::class_symbol(index), code.module, code.index);
    for (const NodeId member : tree.children(tree.last_child(definition.node))) {
      // A decorator may change what the method takes.
      const bool is_plain_method =
          tree.kind(member) == Kind::function &&
          (tree.child(tree.child(member)) == 0 || has_decorator(tree, member, "override"));
      if (is_plain_method && !tree.text_of(tree.child(member, 1)).starts_with("__"))
        OverrideRule(code, lineage, member).report(findings);
    }
  }
}

}  // namespace trainargs
