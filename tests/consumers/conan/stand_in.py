"""Packages headers that are on this machine under Conan Center's names, so that thwack's recipe is tested offline."""

import os

from conan import ConanFile
from conan.tools.files import copy


class StandIn(ConanFile):
    package_type = "header-library"

    def package(self):
        folder = self.name.removesuffix("_json")
        copy(self, "*", os.path.join("/usr/include", folder), os.path.join(self.package_folder, "include", folder))
