"""Finding and loading the two models, which are PaddleOCR's and come in the wheel of `rapidocr`.

That package is never imported, since its code needs OpenCV. The app holds the two files and not the package.
"""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from swodes.rules.errors import SwodesError

DETECTOR = "PP-OCRv6_det_small.onnx"
RECOGNISER = "PP-OCRv6_rec_small.onnx"
APP_FOLDER = "weights"  # beside this module


class ModelError(SwodesError):
    """OCR is installed, but cannot be started."""


def model_folder() -> Path | None:
    """Returns the folder that holds both models: the app's own, or else the wheel's."""
    wheel = find_spec("rapidocr")
    in_wheel = [Path(wheel.origin).with_name("models")] if wheel and wheel.origin else []
    for folder in (Path(__file__).with_name(APP_FOLDER), *in_wheel):
        if (folder / DETECTOR).is_file() and (folder / RECOGNISER).is_file():
            return folder
    return None


def load_model(name: str, threads: int) -> Any:
    """Returns a session of ONNX Runtime, which several threads may run at once."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or ONNX Runtime reports its use to its makers
    try:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 4
        # The detector's working memory is some hundreds of megabytes, which an arena would never give back.
        options.enable_cpu_mem_arena = name != DETECTOR
        path = (model_folder() or Path()) / name
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no narrower class in common
        raise ModelError("OCR could not be started. Install swodes again.") from error
