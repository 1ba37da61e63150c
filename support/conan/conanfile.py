"""Tessera's Conan recipe: `conan create support/conan -s compiler.cppstd=20`."""

import re
import shutil
from pathlib import Path
from typing import Any

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.files import copy


class Tessera(ConanFile):
    name = "tessera"
    description = "A header-only entity component system for C++20"
    license = "MIT"
    topics = ("ecs", "entity-component-system", "gamedev", "header-only")
    package_type = "header-library"
    settings: Any = ("os", "compiler")  # Conan replaces the names with an object.
    no_copy_source = True

    @property
    def _checkout(self) -> Path:
        return Path(self.recipe_folder).parent.parent

    def set_version(self) -> None:
        text = (self._checkout / "include/tessera/base/version.hpp").read_text(encoding="utf-8")
        self.version = ".".join(re.findall(r"#define TESSERA_VERSION_\w+ (\d+)", text))

    def export_sources(self) -> None:
        exported = Path(self.export_sources_folder)
        shutil.copytree(self._checkout / "include", exported / "include")
        shutil.copy(self._checkout / "LICENSE", exported)
        for name in ("tessera-compiled.cmake", "tessera-optional.cmake", "implementation.cpp"):
            copy(self, name, self._checkout / "support/cmake", exported / "cmake")

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def package_id(self) -> None:
        self.info.clear()

    def package(self) -> None:
        copy(self, "include/*", self.source_folder, self.package_folder)
        copy(self, "cmake/*", self.source_folder, self.package_folder)
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder) / "licenses")

    def package_info(self) -> None:
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        modules = ["cmake/tessera-compiled.cmake", "cmake/tessera-optional.cmake"]
        self.cpp_info.set_property("cmake_build_modules", modules)
        if self.settings.os in ("Linux", "FreeBSD"):
            self.cpp_info.system_libs = ["pthread"]
