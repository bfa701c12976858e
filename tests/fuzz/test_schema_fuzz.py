"""No request that schemathesis makes from the OpenAPI document, valid or not, gets a 5xx."""

import pytest
import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error

from mindview.web.routing import API_ROOT, all_routes

# Generating takes far longer than answering. The short run leaves invalid values, and the POST of a route
# that also takes GET, to test_odd_requests.py.
LONG = settings.default.max_examples > settings.get_profile("quick").max_examples
OPERATIONS = [
    (API_ROOT + route.path, method)
    for route in all_routes()
    for method in route.methods[: None if LONG else 1]
]


@pytest.fixture(scope="module")
def schema(api):
    return schemathesis.openapi.from_wsgi(f"{API_ROOT}/openapi.json", api.application)


@pytest.mark.fuzz
@pytest.mark.parametrize(("path", "method"), OPERATIONS)
def test_no_server_error(schema, subjects, path, method):
    operation = schema[path][method]
    cases = operation.as_strategy()
    if LONG:
        cases |= operation.as_strategy(generation_mode=GenerationMode.NEGATIVE)

    @settings(max_examples=settings.default.max_examples // 16)
    @given(cases, st.sampled_from([*subjects(path), {}]))
    def ask(case, names):
        for values in case.query, case.body:  # Made-up names would end at a 404.
            if isinstance(values, dict):
                for name in values.keys() & names.keys():
                    values[name] = [names[name]] if isinstance(values[name], list) else names[name]
        case.call_and_validate(checks=[not_a_server_error])

    ask()
