"""Running the encoder's model. Only this module uses onnxruntime, and it is imported late."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from coursebot.search.encoder.files import MODEL, TOKENIZER, are_in, read_checked
from coursebot.search.encoder.runtime import failure_of, telemetry_off

Vectors = NDArray[np.float32]
SIZE = 384
_MOST_TOKENS = 128
_MOST_THREADS = 4
_ONLY_ERRORS = 3


class OnnxModel:
    """The model and its tokenizer, which turn texts into vectors."""

    def __init__(self, folder: Path) -> None:
        model = read_checked(folder, MODEL)
        vocabulary = read_checked(folder, TOKENIZER)
        try:
            with telemetry_off():
                import onnxruntime

                onnxruntime.disable_telemetry_events()  # for builds that ignore the variable
                options = onnxruntime.SessionOptions()
                options.log_severity_level = _ONLY_ERRORS
                options.enable_cpu_mem_arena = False
                options.intra_op_num_threads = 1  # it is faster to give each core its own text
                self._model = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # a build that does not fit this machine
            raise failure_of("onnxruntime", error) from None
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_buffer(vocabulary)
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.no_padding()

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return one row of length 1 for each text: the mean of its tokens' vectors."""
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            sums = list(pool.map(self._summed, texts))
        return normalised(np.array(sums, np.float32).reshape(-1, SIZE))

    def _summed(self, text: str) -> Vectors:
        """Return the sum of one text's token vectors.

        Texts are not batched: a quantised model would let each change the others' vectors.
        """
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        outputs = self._model.run(None, inputs)
        token_vectors = outputs[0][0]  # This is the first output, for the only text.
        return np.asarray(token_vectors.sum(axis=0), np.float32)


def model_in(folder: Path) -> OnnxModel:
    """Load the model. A program that searches many times loads it once, unless its files change."""
    paths = [folder / MODEL, folder / TOKENIZER] if are_in(folder) else []
    return _loaded(folder, tuple(path.stat().st_mtime_ns for path in paths))


@lru_cache(maxsize=1)
def _loaded(folder: Path, _file_times: tuple[int, ...]) -> OnnxModel:
    """Load the model. The files' times are only a part of the cache's key."""
    return OnnxModel(folder)


def normalised(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)
