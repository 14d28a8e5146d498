"""Today's client.h keeps all that a program built against the released one relies on."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
RELEASED = (HERE / "second/client.h").read_text()
TODAY = (HERE.parents[1] / "server/client/include/reprise/client.h").read_text()


def without_comments(header):
    return re.sub(r"/\*.*?\*/", "", header, flags=re.S)


def members_of(header):
    structs = re.findall(r"typedef struct (\w+) {(.*?)}", without_comments(header), re.S)
    return {(name, member) for name, body in structs for member in member_names(body)}


def member_names(body):
    return re.findall(r"(\w+)(?:\[\w+\])?;", body)


def promises(header):
    """What must hold between the released header, in namespace `old`, and this one."""
    released = members_of(RELEASED)
    for name in set(re.findall(r"(REPRISE_\w+) =", RELEASED)):
        yield f"int({name}) == int(old::{name})"
    for name, member in released:
        yield f"offsetof({name}, {member}) == offsetof(old::{name}, {member})"
        yield f"std::is_same_v<decltype({name}::{member}), decltype(old::{name}::{member})>"
    # A member in what was padding would not change `size`, and an old library would fill it.
    for name, member in members_of(header) - released:
        if (name, "size") in released:
            yield f"offsetof({name}, {member}) >= sizeof(old::{name})"


def breaks(header):
    """The compiler's errors, if any. It also refuses a released function of another type."""
    released = without_comments(RELEASED)
    types = re.findall(r"^enum {.*?};|^typedef struct \w+ {.*?} \w+;", released, re.S | re.M)
    functions = re.findall(r"^REPRISE_API (.*?(reprise_\w+)\(.*?\));", released, re.S | re.M)
    lines = [header, "#include <cstddef>", "#include <type_traits>", "namespace old {", *types, "}"]
    lines += [f"static_assert({promise});" for promise in promises(header)]
    for declaration, name in functions:
        lines += [f"using has_{name} = decltype({name});", f'extern "C" {declaration};']
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as source:
        source.write("\n".join(lines))
        source.flush()
        command = [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", source.name]
        done = subprocess.run(command, capture_output=True, text=True)
    return done.stderr if done.returncode else ""


class Abi(unittest.TestCase):
    def test_todays_header_breaks_nothing(self):
        self.assertEqual(breaks(TODAY), "")

    def test_a_struct_may_grow_past_its_end(self):
        grown = RELEASED.replace("} reprise_event;", "uint64_t more; } reprise_event;")
        self.assertEqual(breaks(grown), "")

    def test_each_kind_of_break_is_caught(self):
        for old, new in [
            ("REPRISE_ROLLBACK = 16", "REPRISE_ROLLBACK = 128"),
            ("float field_of_view;", "int32_t field_of_view;"),
            ("uint32_t analog;", "uint32_t analog; uint64_t more;"),
            ("} reprise_event;", "uint32_t more; } reprise_event;"),
            ("double limit);", "float limit);"),
            ("reprise_answer(", "reprise_reply("),
        ]:
            with self.subTest(new):
                self.assertIn(old, RELEASED)
                self.assertNotEqual(breaks(RELEASED.replace(old, new)), "")
