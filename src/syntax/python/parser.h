// The parser's state. Its grammar is in parse_statements.cc and parse_expressions.cc.
#pragma once

#include <initializer_list>
#include <vector>

#include "syntax/python/tree.h"

namespace trainargs::python {

class Parser {
 public:
  Parser(const Piece& piece, Tree& tree)
      : piece_(piece), tree_(tree), tokens_(tokenize(piece, tree.faults)) {}

  [[nodiscard]] NodeId module() { return statements_until(TokenKind::end); }

 private:
  /// An operator or a word, packed when the program is compiled.
  struct Spelling {
    consteval Spelling(const char* spelled) : text(spelled), packed(tag(spelled)) {}
    const char* text;
    Tag packed;
  };

  /// A node whose children are still being read.
  struct Draft {
    std::uint32_t begin;
    NodeId first = 0;
    NodeId last = 0;
    std::uint16_t height = 0;
  };

  /// Counts the depth of recursion while it lives.
  class Descent {
   public:
    explicit Descent(Parser& parser);
    Descent(const Descent&) = delete;
    Descent& operator=(const Descent&) = delete;
    ~Descent() { --parser_.depth_; }

   private:
    Parser& parser_;
  };

  [[nodiscard]] const Token& token() const { return tokens_[at_]; }
  [[nodiscard]] const Token& ahead(std::size_t count) const {
    return at_ + count < tokens_.size() ? tokens_[at_ + count] : tokens_.back();
  }
  [[nodiscard]] bool at(Spelling spelling) const { return token().tag == spelling.packed; }
  [[nodiscard]] bool at(TokenKind kind) const { return token().kind == kind; }
  bool take(Spelling spelling) { return at(spelling) && advance(); }
  bool take(TokenKind kind) { return at(kind) && advance(); }
  bool advance();
  void expect(Spelling spelling);
  [[noreturn]] void fail_expecting(std::string_view what) const;

  [[nodiscard]] Draft draft() const { return {token().begin}; }
  void add(Draft& parent, NodeId child);
  NodeId finish(Kind kind, const Draft& node, Tag operation = 0);
  NodeId make(Kind kind, std::uint32_t begin, std::initializer_list<NodeId> children,
              Tag operation = 0);
  NodeId leaf(Kind kind);
  NodeId name();

  NodeId statements_until(TokenKind end);
  void statement(Draft& block);
  void skip_statement();
  void simple_statements(Draft& block);
  NodeId simple_statement();
  NodeId expression_statement();
  NodeId import_statement();
  NodeId path();
  NodeId compound_statement();
  NodeId suite();
  NodeId if_statement();
  NodeId loop_statement();
  NodeId try_statement();
  NodeId with_statement();
  [[nodiscard]] bool at_items_in_parentheses() const;
  [[nodiscard]] bool at_match_statement() const;
  NodeId match_statement();
  NodeId definition();
  void skip_type_parameters();

  [[nodiscard]] bool at_expression() const;
  NodeId expressions(int power = 0);
  NodeId element();
  NodeId expression();
  NodeId operation(int power);
  NodeId operand(int power);
  NodeId postfix();
  NodeId atom();
  NodeId strings();
  NodeId display(Kind kind, Spelling closer);
  NodeId dict_item();
  NodeId comprehension(NodeId first);
  NodeId index();
  void arguments(Draft& call);
  NodeId parameters(Spelling closer);
  NodeId targets();

  const Piece& piece_;
  Tree& tree_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace trainargs::python
