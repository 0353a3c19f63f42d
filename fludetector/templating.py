import re

from django.template import Origin
from django.template.loaders import filesystem

# Such a tag writes nothing, so a line that holds only one needs no space of its own.
SILENT_TAG = re.compile(r"\{% (end)?(if|elif|else|for|empty|with|load)\b[^%]*%\}")


class UnwrappingLoader(filesystem.Loader):
    """Our templates are wrapped and indented for their readers. A page need not carry that.

    So a template cannot hold text whose line breaks matter, as in <pre>. Pass that in as a variable.
    """

    def get_contents(self, origin: Origin) -> str:
        lines = (line.strip() for line in super().get_contents(origin).splitlines())
        return "".join(line if SILENT_TAG.fullmatch(line) else f"{line} " for line in lines if line)
