apiVersion: 1
providers:
  - name: SciTS
    folder: SciTS
    type: file
    options:
      path: /etc/scits/dashboards
