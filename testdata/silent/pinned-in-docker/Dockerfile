FROM python:3.10
RUN pip install --no-cache-dir \
    torch \
    "transformers==4.35.2"
