import re
from pathlib import Path

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, cmake_layout


class Thwack(ConanFile):
    name = "thwack"
    description = "Gameplay collision for a game's own structs"
    license = "MIT"
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    options = {"scene": [True, False]}
    default_options = {"scene": False}
    exports_sources = "CMakeLists.txt", "LICENSE", "cmake/*", "include/*"
    generators = "CMakeDeps", "CMakeToolchain"

    def set_version(self):
        cmake_lists = Path(self.recipe_folder, "CMakeLists.txt").read_text(encoding="utf-8")
        self.version = re.search(r"set\(PROJECT_VERSION (\S+)\)", cmake_lists)[1]

    def requirements(self):
        self.requires("glm/[>=0.9.9.8 <2]")
        if self.options.scene:
            self.requires("nlohmann_json/[>=3.11 <4]")

    def validate(self):
        check_min_cppstd(self, 20)

    def layout(self):
        cmake_layout(self)

    def package_id(self):
        self.info.clear()

    def package(self):
        cmake = CMake(self)
        cmake.configure({"BUILD_TESTING": "OFF"})
        cmake.install()

    def package_info(self):
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        # CMake uses thwack's own package files, so the targets are the same as after any other install.
        self.cpp_info.builddirs = ["share/cmake/thwack"]
        self.cpp_info.set_property("cmake_find_mode", "none")
