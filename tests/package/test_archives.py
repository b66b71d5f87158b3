"""make package: the .tar.gz and the .deb."""
import tarfile
import unittest

from support import PackageCase


class Archives(PackageCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        folder = cls.top / "packages"
        cls.make("package", f"PACKAGE_DIR={folder}")
        cls.tar, cls.deb = next(folder.glob("*.tar.gz")), next(folder.glob("*.deb"))

    def check_prefix(self, prefix):
        self.assertIn("All results verified",
                      self.call_without_checkout(prefix / "bin/01_device_query"))
        source = self.top / "copy.hip"
        source.write_text("#include <hip/hip_runtime.h>\n"
                          "int main() { int* p; hipMalloc(&p, 4); hipFree(p); hipFree(p); }\n")
        self.assertIn("[double-free]",
                      self.call_without_checkout(prefix / "bin/hip-check", source, status=1))
        for name in ("lib/cmake/hip_lessons/hip_lessons-config.cmake",
                     "include/hip-lessons/hip_utils.hpp", "share/doc/hip-lessons/docs/setup.md"):
            self.assertTrue((prefix / name).is_file(), name)

    def test_tar_unpacks_into_one_folder_that_works(self):
        with tarfile.open(self.tar) as archive:
            (folder,) = {name.split("/")[0] for name in archive.getnames()}
        self.call("tar", "xf", self.tar)
        self.check_prefix(self.top / folder)

    def test_deb_unpacks_into_usr_and_works(self):
        self.call("dpkg-deb", "--extract", self.deb, "deb")
        self.assertEqual([path.name for path in (self.top / "deb").iterdir()], ["usr"])
        self.check_prefix(self.top / "deb/usr")

    def test_deb_names_what_it_needs(self):
        depends = self.call("dpkg-deb", "--field", self.deb, "Depends")
        for package in ("libc6 (>=", "libstdc++6 (>=", "g++ | clang", "binutils"):
            self.assertIn(package, depends)
        contents = self.call("dpkg-deb", "--contents", self.deb)
        self.assertEqual("mpi" in depends, "./usr/bin/10_halo_exchange" in contents)
        self.assertEqual({line.split()[1] for line in contents.splitlines()}, {"root/root"})


if __name__ == "__main__":
    unittest.main()
