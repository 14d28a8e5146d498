"""Lets pip build the package: CMake makes it, and this packs it. It needs nothing from an index.

`--config-settings build-dir=DIR` packs what a configured build folder makes.
"""

import base64
import csv
import hashlib
import io
import os
import re
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

Settings = dict[str, str] | None

SOURCES = "CMakeLists.txt pyproject.toml README.md sim schema replay server scripts/cmake".split()
NEEDS = "`scripts/setup build` installs what it needs on Debian and Ubuntu; see docs/building.md"


def _version() -> str:
    return str(re.findall(r"project\(reprise VERSION (\S+)", Path("CMakeLists.txt").read_text())[0])


def _metadata() -> str:
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {project['name']}",
        f"Version: {_version()}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {need}" for need in project["dependencies"]),
    ]
    for extra, needs in project["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {need}; extra == "{extra}"' for need in needs]
    return "\n".join(lines) + "\n"


def _cmake(*arguments: object) -> None:
    if not shutil.which("cmake") or subprocess.run(["cmake", *map(str, arguments)]).returncode:
        raise SystemExit(f"Reprise could not be built with CMake. {NEEDS}")


def _package_files(build: Path) -> dict[str, bytes]:
    if not (build / "CMakeCache.txt").exists():
        off = (f"-DREPRISE_{part}=OFF" for part in ("WEB", "TESTS", "INSTALL"))
        _cmake("-S", ".", "-B", build, "-DCMAKE_BUILD_TYPE=Release", *off)
    _cmake("--build", build, "--target", "reprise_python", "--parallel", os.cpu_count() or 1)
    files = sorted(path for path in (build / "python/reprise").iterdir() if path.is_file())
    return {f"reprise/{path.name}": path.read_bytes() for path in files}


def _record(files: dict[str, bytes], own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        rows.writerow([name, f"sha256={digest}", len(data)])
    rows.writerow([own_name, "", ""])
    return text.getvalue().encode()


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        files = _package_files(Path((config_settings or {}).get("build-dir", scratch)))
    # The library is loaded through ctypes, so one wheel serves every Python.
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info = f"reprise-{_version()}.dist-info"
    wheel = f"Wheel-Version: 1.0\nGenerator: reprise\nRoot-Is-Purelib: false\nTag: {tag}\n"
    files |= {f"{info}/METADATA": _metadata().encode(), f"{info}/WHEEL": wheel.encode()}
    files[f"{info}/RECORD"] = _record(files, f"{info}/RECORD")
    name = f"reprise-{_version()}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    top = f"reprise-{_version()}"

    def without_leavings(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
        return None if Path(entry.name).name in ("node_modules", "__pycache__") else entry

    with tarfile.open(Path(sdist_directory, f"{top}.tar.gz"), "w:gz") as archive:
        for source in SOURCES:
            archive.add(source, f"{top}/{source}", filter=without_leavings)
        metadata = _metadata().encode()
        entry = tarfile.TarInfo(f"{top}/PKG-INFO")
        entry.size = len(metadata)
        archive.addfile(entry, io.BytesIO(metadata))
    return f"{top}.tar.gz"
