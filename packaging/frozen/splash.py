"""The picture that the single file shows while it unpacks."""

from PyInstaller.building.splash import Splash

# The bootloader runs this before Python exists, and tells it nothing of the arguments. Linux shows them in /proc.
# Windows does not, but there a program opened from Explorer has neither standard output nor a shell's prompt.
# With no display, Tk does not start and the script never runs.
_SCRIPT = r"""
proc wants_window {} {
    if {$::tcl_platform(platform) eq "windows"} {
        return [expr {![info exists ::env(PROMPT)] && [catch {fconfigure stdout}]}]
    }
    set file [open /proc/self/cmdline rb]
    set arguments [read $file]
    close $file
    return [expr {[llength [split $arguments \0]] <= 2}]
}
if {![catch wants_window wanted] && $wanted} {
    wm title . "Starting Hwamei"
    if {[catch {%s}]} {destroy .}
} else {
    destroy .
}
"""


class WindowOnlySplash(Splash):  # type: ignore[misc]
    def __init__(self, picture: object, binaries: object, datas: object) -> None:
        super().__init__(str(picture), binaries=binaries, datas=datas, always_on_top=False)

    def generate_script(self) -> str:
        # The name needs /etc/hosts, which a minimal system lacks.
        return _SCRIPT % str(super().generate_script()).replace("localhost", "127.0.0.1")
