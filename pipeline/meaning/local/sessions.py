"""Opens an ONNX model for one worker."""

from pathlib import Path
from typing import Any


def session_for(path: Path, *, shared: bool = False) -> Any:
    """With `shared`, weights stay as they are mapped from their file, so that a machine holds them once."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # The fleet scales by processes, and idle threads would spin.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    if shared:
        options.add_session_config_entry("session.disable_prepacking", "1")
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
