apiVersion: 1
providers:
  - name: appwalker
    type: file
    options:
      path: /etc/appwalker/dashboards
