"""Charts on pages. A page that shows one links css/charts.css."""

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from ml.charts import Chart


def figure(chart: Chart) -> SafeString:
    """The chart, with its figures in a table below it."""
    header, rows = chart.table()
    context = {"title": chart.title, "svg": mark_safe(chart.svg()), "header": header, "rows": rows}
    return render_to_string("frontend/parts/chart.html", context)
