"""A notebook that works in Jupyter or Colab works here. Real IPython confirms that these notebooks do."""

import json
import os
import subprocess
import sys
import textwrap

import pytest
from harness import RIGHT, checks, class_records, small_course, statuses

NEEDS_DDOF = RIGHT.replace("- 1)", "- ddof)")
NEEDS_NUMPY = RIGHT.replace("import numpy as np", "")


def inside(code):
    """The right answer, with these lines first in `centre`."""
    return RIGHT.replace("def centre(X):\n", f"def centre(X):\n{textwrap.indent(code, '    ')}\n")


IN_IPYTHON = {
    "display": [inside("display(X)")],
    "display_handle": [inside("display(X, display_id=True).update(X)")],
    "display_imported": ["from IPython.display import Math, display, clear_output", inside("display(Math('x'))")],
    "display_imported_inside": [inside("import IPython.display as d; d.clear_output(wait=True); d.display(X)")],
    "display_dotted": ["import IPython", inside("IPython.display.display(IPython.display.Markdown('# X'))")],
    "display_star_only": ["axis = 0", "from IPython.display import *", RIGHT.replace("axis=0", "axis=axis")],
    "display_star": ["from IPython.display import *", inside("display(HTML('<b>'), Latex('x'))")],
    "get_ipython": [inside("if get_ipython() is not None: get_ipython().run_line_magic('precision', '3')")],
    "shell_settings": ["shell = get_ipython()\nshell.ast_node_interactivity = 'all'", RIGHT],
    "pylab": ["%pylab inline", NEEDS_NUMPY.replace("np.mean(X, axis=0)", "mean(np.array(X), 0) * norm([1])")],
    "pylab_no_star": ["%pylab --no-import-all inline", NEEDS_NUMPY.replace("- 1)", "- max(0, 1))")],
    "pylab_no_percent": ["pylab inline", NEEDS_NUMPY],
    "main": [NEEDS_DDOF, "if __name__ == '__main__':\n    ddof = 1\n    print(variances(np.eye(2)))"],
    "main_reversed": ["if '__main__' == __name__:\n    ddof = 1\nelse:\n    ddof = 0", NEEDS_DDOF],
    "main_and": ["ddof = 0\nif __name__ == '__main__' and '__file__' != 1:\n    ddof = 1", NEEDS_DDOF],
    "main_imports": ["if __name__ == '__main__':\n    import numpy as np", NEEDS_NUMPY],
    "percent_in_a_string": [inside("print('n = %d' % len(X))\nprint(\"a\", 'b = !c', end='?')")],
    "time_into_a_dict": ["d = {}\nd['ddof'] = %time 1\nddof = d['ddof']", NEEDS_DDOF],
    "help_index": ["a = [1]", inside("a[0]?")],
    "help_in_block": ["if True:\n    a = [1]\n    a[0]??\n    ddof = 1", NEEDS_DDOF],
    "help_wildcard": [inside("np.*mean*?")],
    "time_option": ["%time --no-raise-error ddof = 1", NEEDS_DDOF],
    "time_option_cell": ["%%time --no-raise-error\nddof = 1", NEEDS_DDOF],
    "time_tuple": ["(ddof, other) = %time divmod(3, 2)", NEEDS_DDOF],
    "time_no_percent": ["time ddof = 1", NEEDS_DDOF],
    "time_continued": ["%time ddof = 3 - \\\n  2", NEEDS_DDOF],
    "time_inside": [RIGHT.replace("return X - np.mean(X, axis=0)", "Z = %time X - X.mean(0)\n    return Z")],
    "prun": ["%prun -q -l 3 ddof = 1", NEEDS_DDOF],
    "timeit": [RIGHT, "%timeit -n1 -r1 centre(np.eye(2))", "%%timeit -n1 -r1\ncentre(np.eye(2))"],
    "capture": [f"%%capture out\n{RIGHT}"],
    "autoreload": ["%load_ext autoreload\n%autoreload 2\n%matplotlib inline\n%config Completer.greedy = True", RIGHT],
    "writefile": [f"%%writefile tools.py\n{inside('display(X)')}", "from tools import centre, variances"],
    "reload": [f"%%writefile own.py\n{RIGHT}", "import importlib, own\nimportlib.reload(own)\nfrom own import *"],
    "run": ["%%writefile setup.py\nddof = 1", "%run -i ./setup.py --fast", NEEDS_DDOF],
    "last_output": ["3 - 2", "5;", "print(7)", "ddof = _", NEEDS_DDOF],
    "output_before": ["3 - 2", "5", "ddof = __", NEEDS_DDOF],
    "await": [
        "import asyncio\nasync def one():\n    await asyncio.sleep(0.01)\n    return 1",
        "ddof = await one()",
        NEEDS_DDOF,
    ],
    "coding_line": ["# -*- coding: cp1250 -*-\nwartość = ddof = 1", NEEDS_DDOF],
    "plots_inside": ["import matplotlib.pyplot as plt", inside("plt.show()")],
}
# These need Colab, a newer Python, a person, or a library that the tests don't install.
ELSEWHERE = {
    "two_imports": ["import seaborn as sns, numpy as np", NEEDS_NUMPY],
    "two_imports_unknown": ["import sympy as sp, numpy as np", NEEDS_NUMPY],
    "removed_name": ["from numpy import mat, mean", NEEDS_NUMPY.replace("np.mean", "mean")],
    "seaborn": ["import seaborn as sns\nsns.set_theme()", inside("sns.heatmap(X, annot=True).set_title('X')")],
    "palette": ["import seaborn as sns, matplotlib.colors as c", inside("c.to_rgb(sns.color_palette('Set2', 3)[2])")],
    "colab_folder": ["ddof = int(open('/content/one.txt').read())", NEEDS_DDOF],
    "plotly": [inside("import plotly.express as px\npx.scatter(x=X[:, 0]).show()")],
    "unused_inside": [inside("import sympy\nfrom torch.linalg import eigh")],
    "tried_inside": [inside("try:\n    import cupy\n    return cupy.asarray(X)\nexcept ImportError:\n    pass")],
    "tqdm": ["from tqdm.auto import tqdm", inside("X = np.array([row for row in tqdm(X, desc='rows')])")],
    "tqdm_module": ["import tqdm.notebook", inside("X = X[[i for i in tqdm.notebook.trange(len(X))]]")],
    "tqdm_bar": [
        inside(
            "from tqdm import tqdm\nwith tqdm(total=2) as bar:\n    while bar.n < 2: bar.update(); bar.set_postfix(a=1)"
        )
    ],
    "interact": ["from ipywidgets import interact", RIGHT.replace("def centre", "@interact(X=(1, 2))\ndef centre")],
    "colab": ["from google.colab import drive, output\ndrive.mount('/content/drive')", inside("output.clear()")],
    "colab_or_not": [
        "try:\n    import google.colab\n    open('/content/a')\nexcept ImportError:\n    ddof = 1",
        NEEDS_DDOF,
    ],
    "colab_form": ["#@title Settings\nddof = 1 #@param {type:'integer'}\n!pip install -q x", NEEDS_DDOF],
    "nested_quotes": [
        inside("""d = {"a": 1.5}\nassert f"{{{d["a"]:.{2}f} {"\\n".join("ab")!r}" == "{1.50 'a\\\\nb'" """)
    ],
    "result_takes_the_name": [RIGHT, "variances = variances(np.eye(2))\nprint(variances)"],
    "main_takes_the_name": [RIGHT, "if __name__ == '__main__':\n    centre = centre(np.eye(2))\n    del variances"],
    "any_order": ["ddof = int(np.ones(1)[0])", NEEDS_DDOF],
    "main_fails_midway": [NEEDS_DDOF, "if __name__ == '__main__':\n    input()\n    while True: pass\n    ddof = 1"],
}
COLAB = '# -*- coding: utf-8 -*-\n"""hw.ipynb\n\nAutomatically generated by Colab.\n"""\n\n'
MAGIC = "# Commented out IPython magic to ensure Python compatibility.\n"
MAIN = "if __name__ == '__main__':\n    ddof = 1\n"
SCRIPTS = {
    "colab_main": COLAB + MAIN + NEEDS_DDOF,
    "colab_pylab": f"{COLAB}{MAGIC}# %pylab inline\n{NEEDS_NUMPY}",
    "colab_tex": f'{COLAB}"""Let $\\xi$ be\n\n"""\n{RIGHT}\n"""# The end\n\n$\\underline x$, or "x""""\n',
    "jupyter_main": f"# In[ ]: \n{MAIN}{NEEDS_DDOF}",
    "jupyter_pylab": f"# In[1]:\nget_ipython().run_line_magic('pylab', 'inline')\n{NEEDS_NUMPY}",
    "jupyter_time": inside("X = get_ipython().run_line_magic('time', 'X + len(\\'\\')')"),
    "pasted_display": inside("display(X)"),
    "script_main": f"ddof = 1\n{NEEDS_DDOF}{MAIN.replace('1', '0')}",
    "two_imports_script": f"import seaborn as sns, numpy as np\n{NEEDS_NUMPY}",
}
ENCODED = {
    name: f"{head}\n{word} = ddof = 1\n{NEEDS_DDOF}".encode(encoding)
    for name, head, word, encoding in [
        ("cp1250", "# -*- coding: cp1250 -*-", "błąd", "cp1250"),
        ("second_line", "# Вася\r\n# coding=koi8-r", "степень", "koi8-r"),
        ("shift_jis", "# vim: set fileencoding=shift_jis :", "表", "shift_jis"),
        ("saved_as_utf8_since", "# coding: cp1250", "błąd", "utf-8"),
        ("saved_by_windows_since", "# coding: utf-8", "größe", "cp1252"),
        ("unknown_coding", "# coding: windows", "größe", "cp1252"),
    ]
}
WRONG = {
    "shown_not_returned": [RIGHT.replace("return (centre(X) ** 2).sum(axis=0) / (len(X) - 1)", "return display(X)")],
    "stand_in_returned": [RIGHT, "import seaborn\ndef variances(X): return seaborn.variances(X)"],
    "uses_unknown": [RIGHT, "def variances(X):\n    from torch import var\n    return var(X)"],
    "unknown_constant": [RIGHT, "def variances(X):\n    from settings import DDOF\n    return X.var(0) * DDOF"],
    "pylab_forbidden": ["%pylab inline", RIGHT, "def variances(X): return eigvalsh(diag(X.var(0, ddof=1)))"],
    "main_spoils": ["ddof = 1", NEEDS_DDOF, MAIN.replace("1", "0")],
    "no_second_chance": ["ddof = int(np.ones(1)[0])", "ddof = 0", NEEDS_DDOF],
}
WRITTEN_MAIN = [f"%%writefile spread.py\nddof = 1\n{NEEDS_DDOF}{MAIN.replace('1', '0')}"]

ORACLE = """
import json, sys
import numpy as np
from IPython.core.interactiveshell import InteractiveShell

class Shell(InteractiveShell):
    def enable_gui(self, gui=None): pass

shell = Shell.instance()
sys.path.insert(0, "")
for name, cells in json.load(sys.stdin).items():
    shell.reset()
    for cell in cells:
        assert shell.run_cell(cell, store_history=True).success, (name, cell)
    assert list(shell.user_ns["variances"](np.array([[1.0, 2.0], [3.0, 6.0]]))) == [2, 8], name
"""


def notebook(cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]}).encode()


def grade(folder, files, extra):
    course = small_course(folder / "course", extra)
    return class_records(folder, course, files)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    books = IN_IPYTHON | ELSEWHERE | WRONG | {"written_main": WRITTEN_MAIN}
    files = {f"{name}/spread.ipynb": notebook(cells) for name, cells in books.items()}
    files |= {f"{name}/spread.py": text.encode() for name, text in SCRIPTS.items()}
    files |= {f"{name}/spread.py": data for name, data in ENCODED.items()}
    settings = "title: Spread\nlimits: {seconds: 1}\nforbidden: {variances: [eigensolvers]}\nfiles: [one.txt]"
    extra = {"exercises/spread/exercise.yaml": settings, "exercises/spread/one.txt": "1"}
    return grade(tmp_path_factory.mktemp("notebooks"), files, extra)


def test_ipython_runs_these_notebooks(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", ORACLE],
        input=json.dumps(IN_IPYTHON),
        cwd=tmp_path,
        env=os.environ | {"IPYTHONDIR": str(tmp_path), "MPLBACKEND": "Agg", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout[-1000:] + done.stderr


@pytest.mark.parametrize("name", [*IN_IPYTHON, *ELSEWHERE, *SCRIPTS, *ENCODED, "written_main"])
def test_it_gets_full_marks(graded, name):
    assert (graded[name]["score"], graded[name].get("held", "")) == (4, ""), graded[name]["exercises"]


@pytest.mark.parametrize("name", [*IN_IPYTHON, *SCRIPTS, "seaborn", "colab", "any_order"])
def test_it_runs_without_complaint(graded, name):
    assert not graded[name]["exercises"][0]["notes"]


@pytest.mark.parametrize("name", WRONG)
def test_wrong_work_still_fails(graded, name):
    assert (graded[name]["score"], graded[name].get("held", "")) == (2, "")


def test_the_cause_is_named(graded):
    assert "course doesn't offer" in checks(graded["uses_unknown"])["test_variances"]["message"]
    assert "course doesn't offer" in checks(graded["unknown_constant"])["test_variances"]["message"]
    assert statuses(graded["pylab_forbidden"])["test_variances"] == "forbidden"


def test_a_course_without_matplotlib_lets_code_plot(tmp_path):
    plots = inside("fig, ax = plt.subplots()\nax.plot(X)\nplt.rcParams['font.size'] = 9\nplt.show()")
    files = {
        "ana/spread.ipynb": notebook(["import matplotlib.pyplot as plt", plots]),
        "bo/spread.ipynb": notebook(["%pylab inline", plots.replace("import numpy as np", "")]),
    }
    graded = grade(tmp_path, files, {"exercises/course.yaml": "title: T\nseed: 1\nlibraries: [numpy]"})
    assert [each["score"] for each in graded.values()] == [4, 4]
