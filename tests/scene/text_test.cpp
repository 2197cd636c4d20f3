#include "scene/scene_text.hpp"

namespace {

std::string utf16_bytes(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
        bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
    }
    return bytes;
}

} // namespace

TEST_CASE("marks, line ends, comments and trailing commas change nothing", "[scene]") {
    const auto clean =
        thwack::bake_scene(R"({"A//B": {"tags": ["/*,]"], "components": {"AsteroidField": {"count": 3}}}})");
    REQUIRE(clean);
    for (const char* const text : {
             "\xEF\xBB\xBF{\"A//B\": {\"tags\": [\"/*,]\"], \"components\": {\"AsteroidField\": {\"count\": 3}}}}",
             "{\r\n\"A//B\": {\"tags\": [\"/*,]\"], // \"\r\n\"components\": {\"AsteroidField\": {\"count\": 3}}}}\r\n",
             "// [\r{\"A//B\": {\"tags\": [\"/*,]\"],\r\"components\": {\"AsteroidField\": {\"count\": 3}}}} // end",
             "{\"A//B\":\xC2\xA0{\"tags\": [\"/*,]\",], \"components\": {\"AsteroidField\": {\"count\": 3, /*/ \xE9 */ "
             "},},},}",
         }) {
        CHECK(thwack::bake_scene(text).value_or("an error") == *clean);
    }
}

TEST_CASE("UTF-16 is read in either order, with or without its mark", "[scene]") {
    const std::u16string text = u"{\"\u00E9\u20AC\U0001FAA8\": {\"components\": {\"Transform6DOF\": {}}}}";
    for (const bool big_endian : {false, true}) {
        for (const std::u16string& marked : {text, u"\uFEFF" + text}) {
            CHECK(loaded(utf16_bytes(marked, big_endian)).entities.at(0).name ==
                  "\xC3\xA9\xE2\x82\xAC\xF0\x9F\xAA\xA8");
        }
        CHECK(error_in(utf16_bytes(text.substr(0, 5), big_endian)).ends_with("is not valid UTF-16"));
        CHECK(error_in(utf16_bytes(text.substr(0, 5) + text.substr(6), big_endian)).ends_with("is not valid UTF-16"));
        CHECK(error_in(utf16_bytes(text.substr(0, 4) + text.substr(5), big_endian)).ends_with("is not valid UTF-16"));
        CHECK(error_in(utf16_bytes(text, big_endian) + ' ').ends_with("is not valid UTF-16"));
        CHECK(error_in(utf16_bytes(u"{\r\"\\\\\u20AC\": ?}", big_endian)).starts_with("line 2, column 8,"));
    }
}

TEST_CASE("a number or a word may be spelt as people spell it", "[scene]") {
    const auto clean = loaded(field_scene(R"("count": 110, "kind": "oil-blob", "maxAttempts": 1)")).oil_blobs;
    for (const std::string count : {"110.0", "1.1e2", R"("110")", R"(" +1.1E2 ")"}) {
        for (const std::string kind : {R"(" Oil-Blob ")", R"("oil_blob")", R"("\uFF2F\uFF49l blob\u00A0")"}) {
            const std::string props =
                std::string(R"("maxAttempts": 1, "count": )").append(count).append(R"(, "kind": )");
            CHECK(loaded(field_scene(props + kind)).oil_blobs == clean);
        }
    }
    CHECK(
        loaded(R"({"A": {"tags": [" ASTEROID"], "components": {"Transform6DOF": {}, "Asteroid": {}}}})").rocks.size() ==
        1);
    CHECK(loaded(field_scene(R"("seed": 18446744073709551615)")).rocks == loaded(field_scene(R"("seed": -1)")).rocks);
}

TEST_CASE("null is a prop's default", "[scene]") {
    const std::string text =
        field_scene(R"("count": null, "kind": null, "gap": null, "exclusions": null, "avoidTags": null)");
    CHECK(loaded(text).rocks == loaded(field_scene("")).rocks);
    CHECK(loaded(text).fields.at(0).spec.avoid_tags.size() == 1);
    CHECK(warnings_in(text).empty());
}

TEST_CASE("an unknown prop, or a near miss of a component, is a warning with the nearest right name", "[scene]") {
    CHECK(warnings_in(field_scene(R"("min_radius": 5)")) ==
          R"("Belt": AsteroidField: "min_radius" is unknown and is ignored; the nearest name is "minRadius")");
    CHECK(warnings_in(field_scene(R"("cuont": 5)")).ends_with(R"("count")"));
    CHECK(warnings_in(field_scene('"' + std::string(31, 'x') + R"(\u20AC": 5)")).find("is unknown") !=
          std::string::npos);
    CHECK(warnings_in(rock_scene(R"("raduis": 5)")).ends_with(R"("radius")"));
    CHECK(warnings_in(R"({"A": {"components": {"AstroidFeild": {}}}})").ends_with(R"("AsteroidField")"));
    CHECK(warnings_in(R"({"A": {"components": {"asteroid": {}}}})").ends_with(R"("Asteroid")"));
    CHECK(warnings_in(R"({"A": {"components": {"AsteroidComponent": {}}}})").ends_with(R"("Asteroid")"));
    CHECK(warnings_in(R"({"A": {"layer": 2, "components": {"Health": {}, "Parts": []}}})").empty());
}

TEST_CASE("warnings stop at ten thousand, and say so", "[scene]") {
    std::string text = "{";
    for (int i = 0; i < 10'010; ++i) text += '"' + std::to_string(i) + "\": 0,";
    const auto warnings = thwack::read_scene(text + "}")->warnings;
    REQUIRE(warnings.size() == 10'001);
    CHECK(warnings.back() == "there are more warnings, which are left out");
}

TEST_CASE("a key given twice is an error at any level", "[scene]") {
    CHECK(error_in(R"({"A": {}, "\u0041": {}})") == R"("A" is given twice)");
    CHECK(error_in(field_scene(R"("count": 1, "count": 1)")) ==
          R"("Belt" > "components" > "AsteroidField" > "count" is given twice)");
    CHECK(error_in(R"({"A": {"x": [{"y": null, "y": 2}]}})") == R"("A" > "x" > "y" is given twice)");
}

TEST_CASE("the parser stores only the arrays that are read", "[scene]") {
    std::string kept;
    const auto keep = [&](const std::string&, const nlohmann::json& value) {
        kept = value.dump();
        return std::nullopt;
    };
    const auto names = thwack::detail::Parser(R"({"A": {"tags": ["a", [1]], "Mesh": {"v": [0, [1], {"a": 2}]}}})", keep,
                                              thwack::detail::list_names)
                           .run("scene");
    CHECK(kept == R"({"Mesh":{"v":[]},"tags":["a",[]]})");
    CHECK(names->dump() == R"({"A":null})");
}

TEST_CASE("broken text is an error with its line and column", "[scene]") {
    using namespace std::string_literals;
    const std::pair<std::string, const char*> cases[] = {
        {"", "line 1, column 1: the scene is empty"},
        {"\xEF\xBB\xBF // nothing\n", "line 1, column 1: the scene is empty"},
        {"```json\n{}\n```", "line 1, column 1: a Markdown code fence"},
        {"{\r\n\r /* \xC3\xA9 */ \"A\": {\"gap\": NaN}}", R"(line 3, column 23, at "NaN}}", in "A" > "gap": not JSON)"},
        {"{\n\"A\": {", R"(line 2, column 7, in "A": unexpected end of input)"},
        {"{'A': {}}", "line 1, column 2, at"},
        {"{,}", "line 1, column 2, at"},
        {R"({"A": {"x": [1,,]}})", "line 1, column 16, at"},
        {"{} {}", "line 1, column 4, at"},
        {"{} \0 {}"s, "line 1, column 4: a NUL byte"},
        {"{} /* ", "line 1, column 4: this /* comment is never closed"},
    };
    for (const auto& [text, start] : cases) CHECK(error_in(text).substr(0, std::string_view(start).size()) == start);
    CHECK(error_in("{\"caf\xE9\": {}}").ends_with("save it as UTF-8"));
    CHECK(error_in(field_scene(R"("gap": 1e999)")).ends_with(R"("gap": a number is too large)"));
    CHECK(error_in(field_scene(R"("gap": -1.5e999)")).ends_with(R"("gap": a number is too large)"));
    for (const std::string bad : {"1.5.3", "01.5", "--1.5", "1.", ".5", "1.5e", "1.5e3e3", "1.e5", "1e5.5", "+1.5"}) {
        CHECK(error_in(field_scene(R"("gap": )" + bad)).starts_with("line 1, column "));
    }
}

TEST_CASE("text goes up to 64 levels and 256 MiB", "[scene]") {
    const auto nested = [](std::size_t levels) {
        return R"({"A": {"x": )" + std::string(levels - 2, '[') + std::string(levels - 2, ']') + "}}";
    };
    CHECK(error_in(nested(64)) == "no error");
    CHECK(error_in(nested(65)) == "line 1, column 75: more than 64 levels of nesting");
    CHECK(error_in(std::string((std::size_t{256} << 20U) + 1, ' ')) ==
          "a scene may be at most 256 MiB, but this one is 268435457 bytes");
}

TEST_CASE("a long name is shortened in the middle, between characters", "[scene]") {
    for (const std::string letter : {"x", "\xE2\x82\xAC", "\xF0\x9F\xAA\xA8"}) {
        const auto times = [&](int count) {
            std::string text;
            while (count-- > 0) text += letter;
            return text;
        };
        CHECK(thwack::display_name(times(60)) == '"' + times(60) + '"');
        CHECK(thwack::display_name(times(58) + ".17") == '"' + times(40) + "..." + times(17) + ".17\"");
    }
}

TEST_CASE("a name from the file stays plain text in a message", "[scene]") {
    CHECK(error_in(R"({"\u001b[2J\n\"\u009b\u202e%s": []})") ==
          R"("\u001b[2J\n\"\u009b\u202e%s": must be an object, but is an array)");
    CHECK(error_in("{\"A\": \x1B[2J}").find('\x1B') == std::string::npos);
    CHECK(thwack::display_name("\xC3\xA9 \xFF \xC0\x9B") == "\"\xC3\xA9 \xEF\xBF\xBD \xEF\xBF\xBD\xEF\xBF\xBD\"");
    CHECK(thwack::display_name("\xC2\x9B\x9B") == R"("\u009b\ufffd")");
    CHECK(thwack::display_name("\b\t\n\v\f\r\\n") == R"("\b\t\n\u000b\f\r\\n")");
    CHECK(thwack::display_name(std::string(100'000, '\x80')).size() < 1000);
}

TEST_CASE("a name is shown in ASCII if a character is unprintable, and else in its own script", "[scene]") {
    const auto shown = [](const std::string& escapes) {
        return thwack::display_name(nlohmann::json::parse('"' + escapes + '"').get<std::string>());
    };
    for (const std::string escape : {"007f", "009b", "00a0", "061c", "200b", "2028", "202e", "2069", "feff", "ffff"}) {
        CHECK(shown("\\u00e9\\u" + escape) == "\"\\u00e9\\u" + escape + '"');
    }
    CHECK(shown(R"(Gr\u00fcn \u0416\u0627\u5ca9\u20ac)").find('\\') == std::string::npos);
}
