"""Ties a process to this one on Windows, which has no process groups."""

import sys

if sys.platform == "win32":
    import ctypes
    import struct

    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000
    _SET_QUOTA_AND_TERMINATE = 0x0101

    def end_with_this_process(pid: int) -> None:
        """Has Windows end a process, and all that it starts, when this one ends. Raises OSError."""
        windows = ctypes.WinDLL("kernel32", use_last_error=True)
        windows.CreateJobObjectW.restype = windows.OpenProcess.restype = ctypes.c_void_p
        # The job ends when its one handle is closed, so that is left open.
        job = ctypes.c_void_p(windows.CreateJobObjectW(None, None))
        process = ctypes.c_void_p(windows.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        limits = struct.pack("16xI124x", _KILL_ON_JOB_CLOSE)
        try:
            if not (
                windows.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, len(limits))
                and windows.AssignProcessToJobObject(job, process)
            ):
                raise ctypes.WinError(ctypes.get_last_error())
        finally:
            windows.CloseHandle(process)
