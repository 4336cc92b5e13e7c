"""The fields of adaptive routing. Template tags load before the addresses do, so they cannot import a view."""

from django import forms


class RoutingForm(forms.Form):
    adaptive = forms.BooleanField(required=False, label="Adaptive routing")
    target = forms.FloatField(required=False, label="Target F, in %", min_value=0, max_value=100)
    budget = forms.IntegerField(required=False, label="Budget of decisions", min_value=1, max_value=10**9)
