"""What kind of numbers a dataset holds."""

from enum import StrEnum


class Scale(StrEnum):
    LOG_RATIO = "log-ratio"
    RATIO = "ratio"
    LOG_INTENSITY = "log-intensity"
    INTENSITY = "intensity"
    COUNT = "count"
    TPM = "tpm"

    @property
    def is_log(self) -> bool:
        return self in (Scale.LOG_RATIO, Scale.LOG_INTENSITY)

    @property
    def label(self) -> str:
        return "TPM or FPKM" if self is Scale.TPM else self.replace("-", " ")
