export const PASSWORD_LENGTH = 10;
export const MEMBER_NUMBER = /^RW-\d{4}-[A-F]{2}$/;
