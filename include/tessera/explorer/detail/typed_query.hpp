// Reads a query that somebody has typed, such as `position, !frozen, attacks -> health`.
#pragma once

#include <tessera/explorer/detail/catalogue.hpp>
#include <tessera/text/detail/nearest_name.hpp>

namespace tessera::detail::exploring {

/// One move from an entity to another: along a link, or up to any ancestor.
struct typed_step {
    const named_type* relation = nullptr; ///< null for the ancestors
    entity only_target{};                 ///< null for any
};

struct typed_term {
    enum class need : std::uint8_t { all, none, optional, any };

    std::string text;
    need how = need::all;
    std::vector<typed_step> steps;
    const named_type* component = nullptr; ///< where the steps end; null if any entity will do
};

struct typing_mistake {
    std::string message; ///< empty if there is none
    std::size_t at = 0;  ///< in bytes
    std::size_t length = 0;
};

/// ```text
/// query = [term {"," term}]
/// term  = ["!" | "?"] path  |  component {"|" component}
/// path  = ["^"] component  |  relation ["(" entity ")"] ["->" path]
/// ```
class typed_query : pinned {
public:
    static constexpr std::size_t most_terms = 32;
    static constexpr std::size_t most_steps = 8;

    typed_query(const catalogue& names, std::string_view text) : names_{names}, text_{text} {
        if (at_end()) { return; }
        while (read_term() && !at_end()) {
            if (!accept(",")) { complain_of_next("Expected a comma between terms."); }
        }
    }

    std::vector<typed_term> terms;
    typing_mistake mistake;

private:
    static constexpr std::string_view spaces = " \t\r\n";
    static constexpr std::string_view punctuation = " \t\r\n,!?^|()\"";
    using need = typed_term::need;

    bool read_term() {
        if (terms.size() == most_terms) {
            return complain_of_next("A query has at most 32 terms.");
        }
        skip_spaces();
        const std::size_t start = at_;
        const bool is_alternative = std::exchange(follows_bar_, false);
        typed_term& term = terms.emplace_back();
        term.how = accept("!") ? need::none : accept("?") ? need::optional : need::all;
        if (!mistake.message.empty() || !read_path(term)) { return false; }
        term.text = text_.substr(start, word_end_ - start);

        follows_bar_ = accept("|");
        if (!follows_bar_ && !is_alternative) { return true; }
        if (term.how != need::all || !term.steps.empty()) {
            return complain("Only plain components can be joined with |.", start, term.text.size());
        }
        if (!is_alternative && std::exchange(has_alternatives_, true)) {
            return complain("A query has at most one list with |.", start, term.text.size());
        }
        term.how = need::any;
        return !follows_bar_ || read_term();
    }

    bool read_path(typed_term& term) {
        const bool goes_up = accept("^");
        std::string word;
        if (!read_word(word, "Expected the name of a component or a relation.")) { return false; }
        const named_type* const relation = catalogue::find(names_.relations, word);
        const bool goes_on = next_is("(") || next_is("->");
        if (goes_up || relation == nullptr) {
            term.component = catalogue::find(names_.components, word);
            if (goes_up) { term.steps.emplace_back(); }
            if (term.component == nullptr) { return complain_of_name(word, !goes_up); }
            return !goes_on || complain_of_word(word, "is not a relation");
        }
        if (term.steps.size() == most_steps) {
            return complain_of_word(word, "is more than 8 links away");
        }
        term.steps.push_back({relation});
        if (accept("(") && !read_target(term.steps.back())) { return false; }
        return !accept("->") || read_path(term);
    }

    bool read_target(typed_step& step) {
        std::string word;
        if (!read_word(word, "Expected an entity's path or handle, or *.")) { return false; }
        if (word != "*") {
            step.only_target = find_entity(names_.source, word);
            if (!names_.source.alive(step.only_target)) {
                return complain_of_word(word, "is not a living entity");
            }
        }
        if (!accept(")")) { return complain_of_next("Expected a closing bracket."); }
        word_end_ = at_;
        return true;
    }

    /// A word that has spaces or punctuation goes in double quotes, and a quote in it is doubled.
    bool read_word(std::string& word, const char* expected) {
        skip_spaces();
        word_start_ = at_;
        if (next_is("\"")) {
            while (text_.substr(at_).starts_with('"')) {
                const std::size_t close = text_.find('"', at_ + 1);
                if (close == std::string_view::npos) {
                    return complain("This quote is never closed.", at_, text_.size() - at_);
                }
                word.append(at_ == word_start_ ? "" : "\"");
                word.append(text_.substr(at_ + 1, close - at_ - 1));
                at_ = close + 1;
            }
        } else {
            word = text_.substr(at_, plain_length());
            at_ += word.size();
        }
        word_end_ = at_;
        return at_ != word_start_ || complain_of_next(expected);
    }

    [[nodiscard]] std::size_t plain_length() const {
        const std::string_view rest = text_.substr(at_);
        return smaller(smaller(rest.find_first_of(punctuation), rest.find("->")), rest.size());
    }

    void skip_spaces() { at_ = smaller(text_.find_first_not_of(spaces, at_), text_.size()); }
    bool at_end() {
        skip_spaces();
        return at_ == text_.size();
    }
    bool next_is(std::string_view sign) { return !at_end() && text_.substr(at_).starts_with(sign); }
    bool accept(std::string_view sign) {
        const bool found = next_is(sign);
        at_ += found ? sign.size() : 0;
        return found;
    }

    /// The first mistake stands. It returns false, for the caller to pass on.
    bool complain(const std::string& message, std::size_t at, std::size_t length) {
        if (mistake.message.empty()) { mistake = {message, at, length}; }
        return false;
    }
    bool complain_of_word(const std::string& word, const std::string& fault) {
        return complain('"' + word + "\" " + fault + '.', word_start_, word_end_ - word_start_);
    }
    bool complain_of_name(const std::string& word, bool may_be_relation) {
        nearest_name nearest{word};
        for (const auto& [name, type] : names_.components) { nearest.offer(name); }
        if (!may_be_relation) {
            return complain_of_word(word, "is not a component" + nearest.hint());
        }
        for (const auto& [name, type] : names_.relations) { nearest.offer(name); }
        return complain_of_word(word, "is not a component or a relation" + nearest.hint());
    }
    bool complain_of_next(const char* message) {
        const std::size_t length = at_end() ? 0 : larger(plain_length(), std::size_t{1});
        return complain(message, at_, length);
    }

    const catalogue& names_;
    std::string_view text_;
    std::size_t at_ = 0;
    std::size_t word_start_ = 0;
    std::size_t word_end_ = 0;
    bool follows_bar_ = false;
    bool has_alternatives_ = false;
};

} // namespace tessera::detail::exploring
